/** Amounts are integers in micro-dollars, so that sums have no rounding error. */
export type Budget = {
  /** The scope's display name, such as "one iteration". */
  scope: string;
  limitMicroDollars: number;
  spentMicroDollars: number;
  reservedMicroDollars: number;
  /** When the budget resets. Null if it never does. */
  renewsAt: Date | null;
};

export type AdmissionDecision = { kind: "admit" } | { kind: "wait" } | { kind: "reject"; budget: Budget };

const WARNING_SPENT_FRACTION = 0.8;

/**
 * Decides whether `amountMicroDollars` fits all `budgets`. A call that is blocked only by reservations waits, because
 * in-flight calls usually cost a fraction of their reservation.
 */
export function decideAdmission(amountMicroDollars: number, budgets: Budget[]): AdmissionDecision {
  const exhaustedBudget = budgets.find(
    ({ spentMicroDollars, limitMicroDollars }) => spentMicroDollars + amountMicroDollars > limitMicroDollars,
  );
  if (exhaustedBudget) return { kind: "reject", budget: exhaustedBudget };
  const isOverReserved = budgets.some(
    ({ spentMicroDollars, reservedMicroDollars, limitMicroDollars }) =>
      spentMicroDollars + reservedMicroDollars + amountMicroDollars > limitMicroDollars,
  );
  return { kind: isOverReserved ? "wait" : "admit" };
}

/** The budget with the smallest unspent amount. `budgets` must not be empty. */
export function findMostRestrictiveBudget(budgets: Budget[]): Budget {
  return budgets.reduce((a, b) =>
    b.limitMicroDollars - b.spentMicroDollars < a.limitMicroDollars - a.spentMicroDollars ? b : a,
  );
}

export function describeBudgetRejection(
  amountMicroDollars: number,
  { scope, limitMicroDollars, spentMicroDollars }: Budget,
  workUnit: "call" | "part" = "call",
): string {
  return (
    `The spending limit of ${formatDollars(limitMicroDollars)} for ${scope} was reached: ` +
    `${formatDollars(spentMicroDollars)} is spent, and the next ${workUnit} could cost ${formatDollars(amountMicroDollars)}.`
  );
}

export function listSpendingWarnings(budgets: Budget[]): string[] {
  return budgets
    .filter(
      ({ spentMicroDollars, limitMicroDollars }) =>
        spentMicroDollars >= limitMicroDollars * WARNING_SPENT_FRACTION,
    )
    .map(
      ({ scope, spentMicroDollars, limitMicroDollars }) =>
        `${Math.floor((100 * spentMicroDollars) / limitMicroDollars)}% of the spending limit for ${scope} is used.`,
    );
}

export function toMicroDollars(dollars: number): number {
  return Math.round(dollars * 1e6);
}

export function formatDollars(amountMicroDollars: number): string {
  return `$${(amountMicroDollars / 1e6).toFixed(amountMicroDollars > 0 && amountMicroDollars < 10_000 ? 4 : 2)}`;
}
