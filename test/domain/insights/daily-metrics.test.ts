import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { loadDailyMetrics, loadRepositoryTotals, storeDailyMetrics } from "#/db/queries/daily-metrics.ts";
import { account, repository } from "#/db/schema/index.ts";
import { computeMetrics, sumCounts, sumMetrics } from "#/lib/domain/insights/metrics.ts";
import { openTestDatabase } from "#/test/support/database.ts";

const dayArbitrary = fc.integer({ min: 1, max: 5 }).map((dayOfMonth) => `2026-01-0${dayOfMonth}`);
const reviewArbitrary = fc.record({
  verdict: fc.constantFrom("PASS", "INCOMPLETE"),
  decision: fc.constantFrom("APPROVE", "COMMENT", "REQUEST_CHANGES"),
  durationSeconds: fc.constantFrom(0, 30, 90),
});
const findingArbitrary = fc.record({
  status: fc.constantFrom("open", "fixed"),
  pullState: fc.constantFrom("open", "merged"),
  severity: fc.constantFrom("P0", "P2"),
  category: fc.constantFrom("logic_error", "other"),
  raisedBy: fc.subarray(["spec", "standards"]),
});
const metricsArbitrary = fc
  .tuple(
    fc.array(reviewArbitrary, { maxLength: 4 }),
    fc.array(findingArbitrary, { maxLength: 3 }),
    fc.nat(100),
  )
  .map((metricsArguments) => computeMetrics(...metricsArguments));

test("the totals of a date range equal the sum of its latest daily metrics, regardless of aggregation order", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  await db.insert(account).values({ id: 1, login: "acme" });
  const batchesArbitrary = fc.array(
    fc.dictionary(dayArbitrary, metricsArbitrary, { minKeys: 1, maxKeys: 2 }),
    {
      maxLength: 5,
    },
  );
  let repositoryId = 0;

  await fc.assert(
    fc.property(batchesArbitrary, dayArbitrary, async (batches, firstDay) => {
      await db
        .insert(repository)
        .values({ id: ++repositoryId, accountId: 1, owner: "acme", name: "shop", connectedAt: new Date() });
      for (const batch of batches) await storeDailyMetrics(db, repositoryId, new Map(Object.entries(batch)));
      const entriesInRange = Object.entries(Object.assign({}, ...batches)).filter(([day]) => day >= firstDay);

      expect((await loadRepositoryTotals(db, [repositoryId], firstDay)).get(repositoryId)).toEqual(
        sumMetrics(entriesInRange.map(([, dayMetrics]) => dayMetrics)),
      );
      const metricsByDay = await loadDailyMetrics(db, [repositoryId], firstDay);
      for (const [day, { reviews, cost, durations }] of entriesInRange) {
        expect(metricsByDay.get(day)).toMatchObject({ reviews, cost });
        expect(metricsByDay.get(day).durations).toEqual(durations);
        expect(sumCounts(metricsByDay.get(day).reviews)).toBe(sumCounts(reviews));
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});
