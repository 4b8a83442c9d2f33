import { describe, expect, test } from "vitest";
import { modelCall } from "#/db/schema/index.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { expectStoppedStatus } from "#/test/support/pull-status.ts";
import { CLEAN_FILES, generateLines, listReviewAndCheckStates, UNSAFE_FILES } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

const sumCosts = (calls) => calls.reduce((sum, { cost }) => sum + cost, 0);

test("a re-run after a model failure waits for quota, resumes automatically, and repeats only the missing call", async () => {
  const app = await startSmallPanelApp({
    interceptRequest: ({ role }) => (role === "judge" ? { text: "Looks good to me!" } : undefined),
  });
  const pull = await app.openPull(UNSAFE_FILES);
  expect(listReviewAndCheckStates(pull)).toEqual(["action_required"]);
  expect(getBotOutput(pull).summary).toMatch(/Review incomplete.*needs attention.*\(Judge\)/is);
  expect(await app.getPullRow(pull)).toMatchObject({ verdict: "INCOMPLETE", decision: "COMMENT" });

  const firstCallCount = app.model.calls.length;
  app.panel.interceptRequest = () => ({ error: { status: 429, type: "rate_limit_error", retryAfter: 1800 } });
  await app.runAndWaitUntilIdle(pull.rerunCheck("author"));
  expect(app.listModelRequests(firstCallCount).map(({ role }) => role)).toEqual(["judge"]);
  expect(listReviewAndCheckStates(pull)).toEqual(["action_required"]);
  expect(getBotOutput(pull).summary).toMatch(/Waiting for quota[\s\S]*resume by itself/);
  await expectStoppedStatus(app, pull, "waiting_for_quota", /limit|quota/i);

  app.panel.interceptRequest = () => undefined;
  const callCount = app.model.calls.length;
  await app.advanceClock("20 minutes");
  expect(app.listModelRequests(callCount)).toEqual([]);
  await app.advanceClock("11 minutes");

  expect(app.listModelRequests(callCount).map(({ role }) => role)).toEqual(["judge"]);
  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(getBotOutput(pull).summaries).toEqual([expect.not.stringContaining("quota")]);
  expect((await app.loadPullHistory(pull)).iterations).toMatchObject([
    { status: "incomplete" },
    { status: "complete", reason: null },
  ]);
});

describe("spending limits", () => {
  test("at the monthly limit a review is deferred until the next month or a limit increase", async () => {
    const app = await startSmallPanelApp();
    await app.openPull(CLEAN_FILES);
    await app.db.update(modelCall).set({ cost: 200e6 / app.model.calls.length });

    const secondPull = await app.openPull(CLEAN_FILES, { title: "Second" });
    expect(listReviewAndCheckStates(secondPull)).toEqual(["action_required"]);
    expect(getBotOutput(secondPull).check.summary).toMatch(
      /for this month was reached[\s\S]*resume by itself/,
    );
    await app.advanceClock("32 days");
    expect(listReviewAndCheckStates(secondPull)).toEqual(["APPROVED", "success"]);

    await app.setPolicy({ max_usd_per_month: 0.01 }, "account");
    const thirdPull = await app.openPull(CLEAN_FILES, { title: "Third" });
    expect(listReviewAndCheckStates(thirdPull)).toEqual(["action_required"]);
    await app.setPolicy({}, "account");
    await app.advanceClock("1 hour");
    expect(listReviewAndCheckStates(thirdPull)).toEqual(["APPROVED", "success"]);
  });

  test("a review that would cost $100 stops at the limit, and the ledger is consistent", async () => {
    const usdPerMillionTokens = 100;
    const app = await startTestApp({
      policy: {
        model_prices: {
          "claude-sonnet-5-6": { input: usdPerMillionTokens, output: 0, cache_read: usdPerMillionTokens },
        },
        max_usd_per_iteration: 30,
        max_usd_per_pull: 100,
      },
    });
    const buildSource = (fileIndex) =>
      generateLines(
        1000,
        (lineNumber) => `export const value${fileIndex}x${lineNumber} = compute(${lineNumber});`,
      );
    const pull = await app.openPull(
      Object.fromEntries(
        Array.from({ length: 20 }, (_, fileIndex) => [`src/${fileIndex}.ts`, buildSource(fileIndex)]),
      ),
    );

    expect(listReviewAndCheckStates(pull)).toEqual(["action_required"]);
    expect(getBotOutput(pull).summary).toContain(
      "The spending limit of $30.00 for one iteration was reached",
    );
    const { calls } = await app.loadStagesAndCalls(pull);
    const weightedTokenCount = app.model.calls.reduce(
      (sum, { usage }) => sum + usage.input + usage.cacheRead + 1.25 * usage.cacheWrite,
      0,
    );
    expect(sumCosts(calls)).toBe(weightedTokenCount * usdPerMillionTokens);
    expect(sumCosts(calls)).toBeGreaterThan(0);
    expect(sumCosts(calls)).toBeLessThanOrEqual(30e6);
    expect(calls.filter(({ endedAt, cost, reserved }) => !endedAt || cost > reserved)).toEqual([]);
  });
});
