import { type ActionError, createConflictError } from "#/lib/domain/findings/validate-action.ts";
import { formatDollars, toMicroDollars } from "#/lib/engine/budget/admission.ts";
import { loadMonthBudget } from "#/lib/workflows/iteration/ledger.ts";
import type { Services } from "#/lib/workflows/services.ts";

/** Returns an error if `maxUsd` exceeds the account's remaining monthly budget, and otherwise null. */
export async function validateMonthlyLimit(
  { db, now }: Services,
  budgetScope: Parameters<typeof loadMonthBudget>[1],
  maxUsd: number,
): Promise<ActionError | null> {
  const { limitMicroDollars, spentMicroDollars } = await loadMonthBudget(db, budgetScope, now());
  if (toMicroDollars(maxUsd) <= limitMicroDollars - spentMicroDollars) return null;
  return createConflictError(
    `The amount is ${formatDollars(toMicroDollars(maxUsd))}, but only ${formatDollars(Math.max(limitMicroDollars - spentMicroDollars, 0))} is left of the ` +
      `monthly limit of ${formatDollars(limitMicroDollars)}. Only the instance's owner can raise that limit.`,
  );
}
