import type { RemainingReviewEstimate } from "#/lib/domain/report/remaining-review-estimate.ts";
import { isMonthlyLimitFailure, type StageFailure } from "#/lib/domain/report/report.ts";
import { describeBudgetRejection } from "#/lib/engine/budget/admission.ts";
import type { CostTracker } from "./cost-tracker.ts";
import type { PartPlan } from "./plan-parts.ts";
import type { BudgetStop } from "./schedule-parts.ts";

const COSTLIEST_FILE_COUNT = 3;

/** Replaces the caller's `budgetHint`, because no continuation can exceed the monthly limit. */
const MONTHLY_LIMIT_HINT =
  "The review resumes automatically next month, or when the instance's owner raises `max_usd_per_month`.";

type BudgetFailureInput = {
  /** The plans of the unfinished parts. */
  remainingPlans: PartPlan[];
  tracker: CostTracker;
  budgetStop: BudgetStop | null;
  budgetHint: string;
};

/**
 * Adds a failure for `budgetStop`, and attaches an estimate of the remaining review, under the stored key `shortfall`,
 * to the first failure that a spending limit caused.
 */
export function addBudgetFailure(stageFailures: StageFailure[], input: BudgetFailureInput): StageFailure[] {
  const failures = input.budgetStop ? [toFailure(input.budgetStop), ...stageFailures] : stageFailures;
  const firstBudgetFailure = failures.find(({ isOverBudget }) => isOverBudget);
  const isMonthlyLimit = failures.some(isMonthlyLimitFailure);
  const budgetHint = isMonthlyLimit ? MONTHLY_LIMIT_HINT : input.budgetHint;
  return failures.map((failure) =>
    failure === firstBudgetFailure
      ? { ...failure, shortfall: estimateRemainingReview({ ...input, budgetHint }) }
      : failure,
  );
}

function toFailure({ budget, costMicroDollars }: BudgetStop): StageFailure {
  const retryAt = budget.renewsAt?.toISOString() ?? null;
  const reason = describeBudgetRejection(costMicroDollars, budget, "part");
  return { part: 0, role: "panel", reason, retryAt, passing: false, isOverBudget: true };
}

/** Estimates the cost of `remainingPlans`. Each part's cost is divided among its files in proportion to diff length. */
function estimateRemainingReview({
  remainingPlans,
  tracker,
  budgetHint,
}: BudgetFailureInput): RemainingReviewEstimate {
  const costsByPath = new Map<string, number>();
  let remainingMicroDollars = 0;
  for (const plan of remainingPlans) {
    const { totalCost } = tracker.estimatePart(plan);
    remainingMicroDollars += totalCost;
    const totalCharacterCount = plan.files.reduce((sum, { characterCount }) => sum + characterCount, 0);
    for (const { path, characterCount } of plan.files)
      costsByPath.set(
        path,
        (costsByPath.get(path) ?? 0) + Math.round((totalCost * characterCount) / totalCharacterCount),
      );
  }
  const files = [...costsByPath].map(([path, cost]) => ({ path, cost }));
  return {
    unreadPaths: files.map(({ path }) => path),
    costliestFiles: files.toSorted((a, b) => b.cost - a.cost).slice(0, COSTLIEST_FILE_COUNT),
    remainingCost: remainingMicroDollars,
    remedy: budgetHint,
  };
}
