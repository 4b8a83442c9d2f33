import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeDurationQuantile, computeMetrics, sumMetrics } from "#/lib/domain/insights/metrics.ts";

const buildReview = (durationSeconds) => ({
  verdict: "PASS",
  decision: "APPROVE",
  carriedOver: false,
  durationSeconds,
});

test("the median over several days is within 3% of the exact median of their reviews", async () => {
  const dailyDurationsArbitrary = fc.array(fc.integer({ min: 5, max: 20_000 }), { minLength: 1 });
  await fc.assert(
    fc.property(fc.array(dailyDurationsArbitrary, { minLength: 1 }), (dailyDurationLists) => {
      const sortedDurations = dailyDurationLists.flat().toSorted((a, b) => a - b);
      const totalMetrics = sumMetrics(
        dailyDurationLists.map((durationsInSeconds) =>
          computeMetrics(durationsInSeconds.map(buildReview), [], 0),
        ),
      );
      expect(
        Math.abs(
          computeDurationQuantile(totalMetrics, 0.5) /
            sortedDurations[Math.ceil(sortedDurations.length / 2) - 1] -
            1,
        ),
      ).toBeLessThan(0.03);
    }),
    { seed: 1 },
  );
});

test("a carried-over verdict does not count as a review, and a finding counts once for each of its reviewers", () => {
  const metrics = computeMetrics(
    [
      { ...buildReview(1), carriedOver: true },
      { ...buildReview(1), verdict: "INCOMPLETE", decision: "COMMENT" },
    ],
    [
      {
        status: "fixed",
        severity: "P1",
        comment: { thumbsUp: 2, thumbsDown: 0 },
        category: "logic_error",
        raisedBy: ["spec", "robustness", "spec"],
      },
      { status: "merged", category: "logic_error", raisedBy: ["standards"] },
    ],
    7,
  );
  const expectedFindingCounts = { fixed: 1, thumbsUp: 1 };
  expect(metrics).toEqual({
    reviews: { INCOMPLETE: 1 },
    durations: {},
    cost: 7,
    byCategory: { logic_error: expectedFindingCounts },
    byReviewer: { spec: expectedFindingCounts, robustness: expectedFindingCounts },
    bySeverity: { P1: expectedFindingCounts },
  });
});
