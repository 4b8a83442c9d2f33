import { type Budget, findMostRestrictiveBudget } from "#/lib/engine/budget/admission.ts";
import type { CostTracker, PartCost } from "./cost-tracker.ts";
import type { PartPlan } from "./plan-parts.ts";

export type PanelBudget = {
  loadBudgets(): Promise<Budget[]>;
  /** The parts that have stored responses. They always start, because a replay has no cost. */
  startedParts?: ReadonlySet<number>;
  /** The user-facing instructions for raising the spending limit. */
  budgetHint: string;
};

export type PartRun<Result> = { reviewsPromise: Promise<unknown>; resultPromise: Promise<Result> };

/** The budget that did not cover the next part, and that part's expected cost. */
export type BudgetStop = { budget: Budget; costMicroDollars: number };

export type StartConditions = {
  cost: PartCost;
  /** The smallest remaining budget in micro-dollars, minus the expected remaining cost of the running parts. */
  availableBudget: number;
  runningPartCount: number;
  isFirst: boolean;
  isStarted: boolean;
  isMeasured: boolean;
};

/** The maximum number of parts whose reviewers run concurrently. */
const PART_CONCURRENCY = 3;

/** The minimum stage count that yields a ruling: one reviewer, the critic and the judge. */
const MIN_USEFUL_STAGE_COUNT = 3;

/** The first part may exceed `availableBudget`, or a part that costs more than the limit would never be reviewed. */
export function decidePartStart(conditions: StartConditions): "start" | "wait" | "stop" {
  const { cost, availableBudget, runningPartCount, isFirst, isStarted, isMeasured } = conditions;
  if (cost.totalCost + cost.reservationMargin <= availableBudget) return "start";
  if (runningPartCount > 0) return "wait";
  const canAffordOneReviewer =
    !isMeasured || MIN_USEFUL_STAGE_COUNT * cost.stageCost + cost.reservationMargin <= availableBudget;
  return isStarted || (isFirst && canAffordOneReviewer) ? "start" : "stop";
}

/** Starts `plans` in order, each when the budget is expected to cover it, and waits for all that started. */
export async function scheduleParts<Result>(
  plans: PartPlan[],
  { budget: panelBudget, tracker }: { budget?: PanelBudget; tracker: CostTracker },
  runPart: (plan: PartPlan, availableBudget: number) => PartRun<Result>,
): Promise<{ partResults: Result[]; budgetStop: BudgetStop | null }> {
  const resultPromises: Promise<Result>[] = [];
  const runningPromisesByPlan = new Map<PartPlan, Promise<unknown>>();
  const reviewPromisesByPlan = new Map<PartPlan, Promise<unknown>>();

  async function waitForStart(plan: PartPlan): Promise<BudgetStop | { availableBudget: number }> {
    for (;;) {
      while (reviewPromisesByPlan.size >= PART_CONCURRENCY) await Promise.race(reviewPromisesByPlan.values());
      if (!panelBudget) return { availableBudget: Number.POSITIVE_INFINITY };
      const pendingPromises = [...runningPromisesByPlan.values(), ...reviewPromisesByPlan.values()];
      const committedMicroDollars = [...runningPromisesByPlan.keys()]
        .map(tracker.estimatePart)
        .reduce((sum, { totalCost, spentCost }) => sum + Math.max(totalCost - spentCost, 0), 0);
      const runningPartCount = runningPromisesByPlan.size;
      const budget = findMostRestrictiveBudget(await panelBudget.loadBudgets());
      const availableBudget = budget.limitMicroDollars - budget.spentMicroDollars - committedMicroDollars;
      const cost = tracker.estimatePart(plan);
      const decision = decidePartStart({
        cost,
        availableBudget,
        runningPartCount,
        isFirst: resultPromises.length === 0,
        isStarted: panelBudget.startedParts?.has(plan.part) ?? false,
        isMeasured: tracker.costSample.typical > 0,
      });
      if (decision === "start") return { availableBudget };
      if (decision === "stop") return { budget, costMicroDollars: cost.totalCost + cost.reservationMargin };
      await Promise.race(pendingPromises);
    }
  }

  function trackUntilFulfilled(
    promisesByPlan: typeof runningPromisesByPlan,
    plan: PartPlan,
    promise: Promise<unknown>,
  ): void {
    const removalPromise = promise.then(() => promisesByPlan.delete(plan));
    // A rejection stays in `promisesByPlan`, and is thrown by the next race or by the final `Promise.all`.
    removalPromise.catch(() => {});
    promisesByPlan.set(plan, removalPromise);
  }

  for (const plan of plans) {
    const startDecision = await waitForStart(plan);
    if ("budget" in startDecision)
      return { partResults: await Promise.all(resultPromises), budgetStop: startDecision };
    const { reviewsPromise, resultPromise } = runPart(plan, startDecision.availableBudget);
    trackUntilFulfilled(reviewPromisesByPlan, plan, reviewsPromise);
    trackUntilFulfilled(runningPromisesByPlan, plan, resultPromise);
    resultPromises.push(resultPromise);
  }
  return { partResults: await Promise.all(resultPromises), budgetStop: null };
}
