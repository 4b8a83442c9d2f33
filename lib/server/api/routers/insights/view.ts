import * as z from "zod";
import { FINDING_OUTCOMES } from "#/lib/domain/findings/outcome.ts";
import {
  computeDurationQuantile,
  createEmptyMetrics,
  type FindingCounts,
  type ReviewMetrics,
  RULE_KEY_PREFIX,
  sumCounts,
  sumFindingCounts,
  sumMetrics,
} from "#/lib/domain/insights/metrics.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";

const findingCountsSchema = z.object({
  fixed: z.int(),
  overruled: z.int().describe("Dismissed by a user, or withdrawn or conceded after a reply"),
  unfixed: z.int().describe("Open or deferred: the sum of `stillOpen`, `mergedUnfixed` and `closedUnfixed`"),
  stillOpen: z.int().describe("Unfixed in an open pull request"),
  mergedUnfixed: z.int().describe("Unfixed in a merged pull request"),
  closedUnfixed: z.int().describe("Unfixed in a pull request that was closed without a merge"),
  dropped: z.int().describe("Dropped by the panel or the policy, and never posted"),
  thumbsUp: z.int().describe("Findings whose inline comment has at least one 👍"),
  thumbsDown: z.int().describe("Findings whose inline comment has at least one 👎"),
});

const activityResponseSchema = z.object({
  reviews: z.int(),
  approved: z.int(),
  commented: z.int(),
  blocked: z.int(),
  incomplete: z.int(),
  medianSeconds: z.number().nullable().describe("The median duration from queueing a review to its decision"),
  p90Seconds: z.number().nullable(),
  dollars: z.number(),
});

const activityWithFindingsSchema = activityResponseSchema.extend({
  isEstimate: z
    .boolean()
    .describe("Whether `dollars` includes the estimated cost of an interrupted model call"),
  findings: findingCountsSchema,
});

const periodTotalSchema = activityWithFindingsSchema.extend({
  severeFindings: findingCountsSchema.describe("The counts of P0 and P1 findings"),
  dollarsPerSevereFix: z
    .number()
    .nullable()
    .describe("`dollars` divided by `severeFindings.fixed`. Null if that is 0"),
});

export const insightsResponseSchema = z.object({
  total: periodTotalSchema,
  previous: periodTotalSchema.describe("The totals of the preceding period of equal length"),
  days: z.array(activityResponseSchema.extend({ day: z.iso.date().describe("The UTC date") })),
  byRepository: z.array(activityWithFindingsSchema.extend({ id: idSchema, name: z.string() })),
  byReviewer: z.array(z.object({ name: z.string(), findings: findingCountsSchema })),
  byRule: z
    .array(z.object({ name: z.string(), findings: findingCountsSchema }))
    .describe("Finding counts grouped by basis: a rule, rule file or lesson"),
  byCategory: z.array(z.object({ name: z.string(), findings: findingCountsSchema })),
});

type InsightsResponse = z.infer<typeof insightsResponseSchema>;

type LoadedMetrics = {
  totalsByRepositoryId: Map<number, ReviewMetrics>;
  previousTotalsByRepositoryId: Map<number, ReviewMetrics>;
  metricsByDay: Map<string, ReviewMetrics>;
};

export function toInsightsResponse(
  { totalsByRepositoryId, previousTotalsByRepositoryId, metricsByDay }: LoadedMetrics,
  days: string[],
  repositories: { id: number; name: string }[],
): InsightsResponse {
  const totalMetrics = sumMetrics([...totalsByRepositoryId.values()]);
  return {
    total: toPeriodTotal(totalMetrics),
    previous: toPeriodTotal(sumMetrics([...previousTotalsByRepositoryId.values()])),
    days: days.map((day) => ({ day, ...toActivityResponse(metricsByDay.get(day) ?? createEmptyMetrics()) })),
    byRepository: repositories
      .map((repository) => ({
        ...repository,
        ...toActivityWithFindings(totalsByRepositoryId.get(repository.id) ?? createEmptyMetrics()),
      }))
      .filter(({ dollars, reviews, findings }) => dollars > 0 || reviews > 0 || countFindings(findings) > 0)
      .toSorted((a, b) => b.reviews - a.reviews),
    byReviewer: sortGroupsByTotal(totalMetrics.byReviewer),
    byRule: sortGroupsByTotal(totalMetrics.byRule ?? {}).map((group) => ({
      ...group,
      name: group.name.slice(RULE_KEY_PREFIX.length),
    })),
    byCategory: sortGroupsByTotal(totalMetrics.byCategory),
  };
}

function toActivityResponse(metrics: ReviewMetrics): z.infer<typeof activityResponseSchema> {
  const { APPROVE = 0, COMMENT = 0, REQUEST_CHANGES = 0, INCOMPLETE = 0 } = metrics.reviews;
  return {
    reviews: sumCounts(metrics.reviews),
    approved: APPROVE,
    commented: COMMENT,
    blocked: REQUEST_CHANGES,
    incomplete: INCOMPLETE,
    medianSeconds: computeDurationQuantile(metrics, 0.5),
    p90Seconds: computeDurationQuantile(metrics, 0.9),
    dollars: metrics.cost / 1e6,
  };
}

function toActivityWithFindings(metrics: ReviewMetrics): z.infer<typeof activityWithFindingsSchema> {
  return {
    ...toActivityResponse(metrics),
    isEstimate: Boolean(metrics.estimatedCallCount),
    findings: toFindingCounts(Object.values(metrics.bySeverity)),
  };
}

function toPeriodTotal(metrics: ReviewMetrics): InsightsResponse["total"] {
  const totalActivity = toActivityWithFindings(metrics);
  const severeFindings = toFindingCounts([metrics.bySeverity.P0 ?? {}, metrics.bySeverity.P1 ?? {}]);
  const dollarsPerSevereFix = severeFindings.fixed > 0 ? totalActivity.dollars / severeFindings.fixed : null;
  return { ...totalActivity, severeFindings, dollarsPerSevereFix };
}

function toFindingCounts(groupCounts: Partial<FindingCounts>[]): z.infer<typeof findingCountsSchema> {
  const counts = sumFindingCounts(groupCounts);
  return { ...counts, unfixed: counts.stillOpen + counts.mergedUnfixed + counts.closedUnfixed };
}

function countFindings(counts: FindingCounts): number {
  return FINDING_OUTCOMES.reduce((sum, outcome) => sum + counts[outcome], 0);
}

function sortGroupsByTotal(countsByGroupName: ReviewMetrics["byCategory"]): InsightsResponse["byCategory"] {
  return Object.entries(countsByGroupName)
    .map(([name, counts]) => ({ name, findings: toFindingCounts([counts]) }))
    .toSorted(
      (a, b) => countFindings(b.findings) - countFindings(a.findings) || a.name.localeCompare(b.name),
    );
}
