import { expect, test } from "vitest";
import { account, dailyMetrics, iteration, modelCall, pull as pullTable } from "#/db/schema/index.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { createUserApi } from "#/test/support/api.ts";

test("insights track finding outcomes, match the ledger, and count only what the viewer can access", async () => {
  const app = await startCartFixture();
  const hiddenRepository = await app.github.createRepository("acme/vault", {
    files: buildCartFiles({}),
    collaborators: { author: "write" },
  });
  await app.runAndWaitUntilIdle(
    hiddenRepository.openPull({ author: "author", files: buildCartFiles({ 5: BUGGY_LINES.query }) }),
  );
  const pull = await app.openPull(
    buildCartFiles({ 5: BUGGY_LINES.query, 15: BUGGY_LINES.price, 25: BUGGY_LINES.timer }),
  );
  const { client } = await createUserApi(app, "colleague");
  expect((await client.insights.get({})).total).toMatchObject({
    reviews: 1,
    blocked: 1,
    findings: { unfixed: 3 },
  });

  await app.runAndWaitUntilIdle(
    pull.push(buildCartFiles({ 5: FIXED_LINES.query, 15: BUGGY_LINES.price, 25: BUGGY_LINES.timer })),
  );
  await app.runAndWaitUntilIdle(
    pull.addComment("colleague", "@tribunal dismiss F-2 prices are whole already"),
  );
  const {
    total: totalMetrics,
    days: dailyEntries,
    byRepository: repositoryMetrics,
    byReviewer: reviewerMetrics,
    byCategory: categoryMetrics,
    budgets,
  } = await client.insights.get({
    days: 7,
  });
  const spentDollars =
    (await app.loadStagesAndCalls(pull)).calls.reduce((sum, { cost }) => sum + cost, 0) / 1e6;
  const expectedFindingCounts = { fixed: 1, overruled: 1, unfixed: 1, dropped: 0 };

  expect(totalMetrics).toMatchObject({
    reviews: 2,
    blocked: 1,
    commented: 1,
    dollars: spentDollars,
    isEstimate: false,
    findings: expectedFindingCounts,
  });
  expect(totalMetrics.medianSeconds).toBeGreaterThan(0);
  expect([dailyEntries.length, dailyEntries.reduce((sum, { reviews }) => sum + reviews, 0)]).toEqual([7, 2]);
  expect(repositoryMetrics).toMatchObject([{ name: "acme/shop", findings: expectedFindingCounts }]);
  expect(reviewerMetrics).toMatchObject([{ name: "robustness", findings: expectedFindingCounts }]);
  expect(categoryMetrics.find(({ name }) => name === "security_vulnerability").findings.fixed).toBe(1);
  expect(budgets).toMatchObject([{ login: "acme", limit: 200 }]);
  expect((await client.insights.get({ repositoryId: hiddenRepository.id })).total.reviews).toBe(0);

  // Simulates iterations that were queued last month and waited for this month's budget, with interrupted model calls.
  await app.db.update(modelCall).set({ error: "Connection reset" });
  await app.db.update(iteration).set({ createdAt: new Date(Date.now() - 40 * 86_400_000) });
  await app.db.delete(dailyMetrics);
  await app.db.update(pullTable).set({ isAggregated: false });
  expect(await client.insights.get({ days: 7 })).toMatchObject({
    total: { reviews: 0, dollars: spentDollars, isEstimate: true },
    previous: { isEstimate: false },
    byRepository: [{ isEstimate: true }],
    budgets,
  });

  // Simulates a repository that was transferred from another account, which paid for these calls.
  await app.db.insert(account).values({ id: 1, login: "seller" });
  await app.db.update(modelCall).set({ accountId: 1 });
  expect([budgets[0].dollars > spentDollars, (await client.insights.get({})).budgets[0].dollars]).toEqual([
    true,
    0,
  ]);
});
