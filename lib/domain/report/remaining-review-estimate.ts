import { formatCodeSpan, formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";

/**
 * The work that a spending limit prevented, stored under a failure's `shortfall` key. Costs are estimates in
 * micro-dollars.
 */
export type RemainingReviewEstimate = {
  /** The files of the unfinished parts, in review order. */
  unreadPaths: string[];
  costliestFiles: { path: string; cost: number }[];
  remainingCost: number;
  /** The user-facing hint for raising the spending limit. The key is stored. */
  remedy: string;
};

const MAX_LISTED_PATHS = 20;

export function findRemainingReviewEstimate(
  failures: { shortfall?: RemainingReviewEstimate }[] = [],
): RemainingReviewEstimate | null {
  return failures.find(({ shortfall }) => shortfall)?.shortfall ?? null;
}

/** Returns Markdown lines with `unreadPaths`, their estimated `remainingCost` and the hint for raising the limit. */
export function describeRemainingReview({
  unreadPaths,
  costliestFiles,
  remainingCost,
  remedy: budgetHint,
}: RemainingReviewEstimate): string[] {
  if (unreadPaths.length === 0) return [budgetHint];
  const formatCost = (costMicroDollars: number): string =>
    `$${Math.max(costMicroDollars / 1e6, 0.01).toFixed(2)}`;
  const pathListText = unreadPaths.slice(0, MAX_LISTED_PATHS).map(formatCodeSpan).join(", ");
  const omittedCount = unreadPaths.length - MAX_LISTED_PATHS;
  const fileCostTexts = costliestFiles.map(
    ({ path, cost }) => `${formatCodeSpan(path)} (${formatCost(cost)})`,
  );
  return [
    `${formatCountWithNoun(unreadPaths.length, "file")} not fully reviewed: ${pathListText}${omittedCount > 0 ? ` and ${omittedCount} more` : ""}.`,
    `Of these, the most expensive to review: ${fileCostTexts.join(", ")}.`,
    `Finishing would cost about ${formatCost(remainingCost)}. ${budgetHint}`,
  ];
}
