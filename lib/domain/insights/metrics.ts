import type { Decision, Verdict } from "#/lib/domain/findings/decision.ts";
import type { FacetSource } from "#/lib/domain/findings/facets.ts";
import { FINDING_OUTCOMES, type FindingOutcome, getFindingOutcome } from "#/lib/domain/findings/outcome.ts";
import { listReactions, REACTIONS, type Reaction } from "#/lib/domain/findings/reactions.ts";
import { getBasisId } from "#/lib/domain/rules/basis.ts";

type CountsByKey<Key extends string = string> = Partial<Record<Key, number>>;

/** The number of findings with each outcome, and with at least one reaction of each kind. */
export type FindingCounts = Record<FindingOutcome | Reaction, number>;

/** The metrics of one repository on one day. All fields are additive, so a range is the sum of its days. */
export type ReviewMetrics = {
  reviews: CountsByKey<Decision | "INCOMPLETE">; // The review count by result. The key is stored.
  /** A histogram of review durations, keyed by `getDurationBucket`. */
  durations: CountsByKey;
  /** The total cost in micro-dollars. The key is stored. */
  cost: number;
  /** The number of model calls whose cost is estimated. Defaults to 0. */
  estimatedCallCount?: number;
  byCategory: Record<string, Partial<FindingCounts>>;
  byReviewer: Record<string, Partial<FindingCounts>>;
  bySeverity: Record<string, Partial<FindingCounts>>;
  /** The finding counts, keyed by `RULE_KEY_PREFIX` and the rule's id. Absent if no finding cites a rule. */
  byRule?: Record<string, Partial<FindingCounts>>;
};

/** Users choose rule ids, and one such as `constructor` must not collide with a property of `Object.prototype`. */
export const RULE_KEY_PREFIX = "rule:";

export type CountedIteration = {
  verdict: Verdict | null;
  decision: Decision | null;
  carriedOver: boolean; // Whether no new code was read and no finding was disputed. The key is a column name.
  durationSeconds: number;
};

export type CountedFinding = Pick<
  FacetSource,
  "status" | "pullState" | "severity" | "category" | "raisedBy" | "comment" | "basis"
>;

/** The ratio between consecutive buckets, which bounds the error of a quantile to 2.5%. */
const BUCKET_RATIO = 1.05;

export function createEmptyMetrics(): ReviewMetrics {
  return { reviews: {}, durations: {}, cost: 0, byCategory: {}, byReviewer: {}, bySeverity: {} };
}

/** Aggregates `iterations` and `findings`, except carried-over verdicts and findings that have no outcome. */
export function computeMetrics(
  iterations: CountedIteration[],
  findings: CountedFinding[],
  costMicroDollars: number,
): ReviewMetrics {
  const metrics = { ...createEmptyMetrics(), cost: costMicroDollars };
  for (const { verdict, decision, carriedOver, durationSeconds } of iterations) {
    if (verdict === "INCOMPLETE") addCounts(metrics.reviews, { INCOMPLETE: 1 });
    else if (decision && !carriedOver) {
      addCounts(metrics.reviews, { [decision]: 1 });
      addCounts(metrics.durations, { [getDurationBucket(durationSeconds)]: 1 });
    }
  }
  for (const { status, pullState, severity, category, raisedBy, comment, basis } of findings) {
    const outcome = getFindingOutcome(status, pullState);
    if (!outcome) continue;
    const counts = Object.fromEntries([outcome, ...listReactions(comment)].map((key) => [key, 1]));
    addGroupCounts(metrics.byCategory, { [category]: counts });
    addGroupCounts(metrics.byReviewer, Object.fromEntries(raisedBy.map((name) => [name, counts])));
    addGroupCounts(metrics.bySeverity, { [severity]: counts });
    if (basis) addRuleCounts(metrics, { [RULE_KEY_PREFIX + getBasisId(basis)]: counts });
  }
  return metrics;
}

export function sumMetrics(metricsList: ReviewMetrics[]): ReviewMetrics {
  const totalMetrics = createEmptyMetrics();
  for (const metrics of metricsList) {
    totalMetrics.cost += metrics.cost;
    if (metrics.estimatedCallCount)
      totalMetrics.estimatedCallCount = (totalMetrics.estimatedCallCount ?? 0) + metrics.estimatedCallCount;
    addCounts(totalMetrics.reviews, metrics.reviews);
    addCounts(totalMetrics.durations, metrics.durations);
    addGroupCounts(totalMetrics.byCategory, metrics.byCategory);
    addGroupCounts(totalMetrics.byReviewer, metrics.byReviewer);
    addGroupCounts(totalMetrics.bySeverity, metrics.bySeverity);
    if (metrics.byRule) addRuleCounts(totalMetrics, metrics.byRule);
  }
  return totalMetrics;
}

/** Returns `newMetrics` minus `oldMetrics`, without the counts whose difference is 0 or negative. */
export function computeMetricsDelta(oldMetrics: ReviewMetrics, newMetrics: ReviewMetrics): ReviewMetrics {
  return {
    reviews: computeCountsDelta(oldMetrics.reviews, newMetrics.reviews),
    durations: computeCountsDelta(oldMetrics.durations, newMetrics.durations),
    cost: newMetrics.cost - oldMetrics.cost,
    ...(newMetrics.estimatedCallCount && {
      estimatedCallCount: newMetrics.estimatedCallCount - (oldMetrics.estimatedCallCount ?? 0),
    }),
    byCategory: computeGroupsDelta(oldMetrics.byCategory, newMetrics.byCategory),
    byReviewer: computeGroupsDelta(oldMetrics.byReviewer, newMetrics.byReviewer),
    bySeverity: computeGroupsDelta(oldMetrics.bySeverity, newMetrics.bySeverity),
    ...(newMetrics.byRule && { byRule: computeGroupsDelta(oldMetrics.byRule ?? {}, newMetrics.byRule) }),
  };
}

export function sumFindingCounts(groupCounts: Partial<FindingCounts>[]): FindingCounts {
  const totalCounts = Object.fromEntries(
    [...FINDING_OUTCOMES, ...REACTIONS].map((key) => [key, 0]),
  ) as FindingCounts;
  for (const counts of groupCounts) addCounts(totalCounts, counts);
  return totalCounts;
}

export function sumCounts(counts: CountsByKey): number {
  return Object.values(counts).reduce<number>((sum, count = 0) => sum + count, 0);
}

/** The duration in seconds at `quantile` (0 to 1). Null if there are no reviews. */
export function computeDurationQuantile({ durations }: ReviewMetrics, quantile: number): number | null {
  let remainingCount = sumCounts(durations) * quantile;
  for (const bucket of Object.keys(durations).toSorted((a, b) => Number(a) - Number(b))) {
    remainingCount -= durations[bucket] ?? 0;
    if (remainingCount <= 0) return Math.round(BUCKET_RATIO ** Number(bucket)) / 10;
  }
  return null;
}

function getDurationBucket(durationSeconds: number): number {
  return Math.round(Math.log(Math.max(durationSeconds * 10, 1)) / Math.log(BUCKET_RATIO));
}

function addCounts(totalCounts: CountsByKey, addend: CountsByKey): void {
  for (const key in addend) totalCounts[key] = (totalCounts[key] ?? 0) + (addend[key] ?? 0);
}

function addGroupCounts(
  totalCountsByGroup: Record<string, CountsByKey>,
  addend: Record<string, CountsByKey>,
): void {
  for (const key in addend) {
    totalCountsByGroup[key] ??= {};
    addCounts(totalCountsByGroup[key], addend[key] ?? {});
  }
}

function addRuleCounts(totalMetrics: ReviewMetrics, addend: Record<string, CountsByKey>): void {
  totalMetrics.byRule ??= {};
  addGroupCounts(totalMetrics.byRule, addend);
}

function computeCountsDelta(oldCounts: CountsByKey, newCounts: CountsByKey): CountsByKey {
  const deltas = Object.entries(newCounts).map(
    ([key, count = 0]) => [key, count - (oldCounts[key] ?? 0)] as const,
  );
  return Object.fromEntries(deltas.filter(([, delta]) => delta > 0));
}

function computeGroupsDelta(
  oldCountsByGroup: Record<string, CountsByKey>,
  newCountsByGroup: Record<string, CountsByKey>,
): Record<string, CountsByKey> {
  const deltas = Object.entries(newCountsByGroup).map(
    ([key, counts]) => [key, computeCountsDelta(oldCountsByGroup[key] ?? {}, counts)] as const,
  );
  return Object.fromEntries(deltas.filter(([, delta]) => sumCounts(delta) > 0));
}
