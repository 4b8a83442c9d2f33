import { expect, test } from "vitest";
import { sumIterationSpending } from "#/db/queries/spending-totals.ts";
import { iteration } from "#/db/schema/index.ts";
import { findRemainingReviewEstimate } from "#/lib/domain/report/remaining-review-estimate.ts";
import { loadOrBuildBrief } from "#/lib/workflows/iteration/frozen-brief.ts";
import { recordStage } from "#/lib/workflows/iteration/stages.ts";
import { startReceiver } from "#/test/adapters/outgoing-webhooks/receiver.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";
import { expectStoppedStatus } from "#/test/support/pull-status.ts";
import { listReviewAndCheckStates, UNCHECKED_INPUT_DEFECT, UNSAFE_FILES } from "./changes.ts";
import {
  listPostedDefects,
  OUTPUT_PRICED_POLICY,
  PART_DEFECTS,
  THREE_PART_FILES,
  UNIFORM_USAGE,
} from "./three-part-change.ts";

const listRoles = (app, startIndex) => app.listModelRequests(startIndex).map(({ role }) => role);

test("a change over the limit is reviewed in order of risk, and an admin continues it", async () => {
  const app = await startTestApp({
    policy: { ...OUTPUT_PRICED_POLICY, max_usd_per_pull: 5 },
    usage: UNIFORM_USAGE,
    defects: PART_DEFECTS,
  });
  const pull = await app.openPull(THREE_PART_FILES);
  const { id: pullId, head } = await app.getPullRow(pull);

  expect(listPostedDefects(pull)).toEqual(["auth"]);
  expect(listRoles(app)).toEqual(["robustness", "critic", "judge"]);
  expect(listReviewAndCheckStates(pull)).toEqual(["COMMENTED", "action_required"]);
  expect(getBotOutput(pull).summary).toMatch(
    /Review incomplete.*2 files not fully reviewed: `b\/cart.ts`, `a\/cart.test.ts`.*most expensive.*cost about \$6\.\d\d\. An admin/s,
  );

  expect(getBotOutput(pull).summary).toContain("reads more only within the remaining limits");
  expect(getBotOutput(pull).reviews[0].body).toContain("The review did not finish");
  expect((await app.getPullRow(pull)).attentionReasons).toEqual([
    "A spending limit stopped the review. An admin of the repository can continue it.",
  ]);
  await expectStoppedStatus(app, pull, "spending_limit", /\$5\.00/);

  const [adminApi, writerApi] = [
    await createUserApi(app, "maintainer"),
    await createUserApi(app, "colleague"),
  ];
  const requestContinuation = ({ client }, maxUsd) =>
    app.runAndWaitUntilIdle(client.acts.take({ pullId, head, action: { kind: "continue", maxUsd } }));
  await expect(requestContinuation(writerApi, 5)).rejects.toMatchObject({ status: 403 });
  await expect(requestContinuation(adminApi, 200)).rejects.toThrow("left of the monthly limit of $200.00");
  await app.submitAction(pull, { kind: "rerun" });
  expect(app.model.calls).toHaveLength(3);
  expect(listReviewAndCheckStates(pull)).toEqual(["COMMENTED", "action_required"]);

  await requestContinuation(adminApi, 4);
  expect(listPostedDefects(pull)).toEqual(["auth", "cart"]);
  expect(getBotOutput(pull).check.conclusion).toBe("action_required");

  await app.runAndWaitUntilIdle(app.repo.commitFiles("main", { "AGENTS.md": "Use tabs.\n" }));
  await requestContinuation(adminApi, 4);
  expect(listPostedDefects(pull)).toEqual(["auth", "cart", "test"]);
  expect(app.model.calls).toHaveLength(9);
  await expect(requestContinuation(adminApi, 4)).rejects.toThrow("nothing to continue");

  const { verdict, iterations, acts } = await adminApi.client.pulls.get({ pullId });
  expect(verdict).toBe("NEEDS_CHANGES");
  expect(iterations[0].estimate.typicalDollars).toBeCloseTo(3.6);
  expect(acts.at(-1)).toMatchObject({ actor: "maintainer", summary: "allowed $4.00 to continue the review" });
});

test("a paused continuation resumes with its remaining budget", async () => {
  const app = await startTestApp({
    policy: { ...OUTPUT_PRICED_POLICY, max_usd_per_pull: 5 },
    usage: UNIFORM_USAGE,
    defects: PART_DEFECTS,
  });
  const pull = await app.openPull(THREE_PART_FILES);
  const { id: pullId, head } = await app.getPullRow(pull);
  const { client } = await createUserApi(app, "maintainer");
  const criticCall = Promise.withResolvers();
  app.panel.interceptRequest = ({ role }) => {
    if (role !== "critic") return;
    app.panel.interceptRequest = () => undefined;
    criticCall.resolve();
    return { hang: true };
  };
  await client.acts.take({ pullId, head, action: { kind: "continue", maxUsd: 6 } });
  await criticCall.promise;
  await app.submitAction(pull, { kind: "pause" });
  const stoppedIteration = (await app.loadPullHistory(pull)).iterations[1];
  const microdollarsBeforePause = (await sumIterationSpending(app.db, { iterationId: stoppedIteration.id }))
    .spentMicroDollars;
  await app.submitAction(pull, { kind: "resume" });

  const resumedIteration = (await app.loadPullHistory(pull)).iterations[2];
  expect([stoppedIteration.status, resumedIteration.triggers.allowedUsd]).toEqual(["stopped", 6]);
  expect(listPostedDefects(pull)).toEqual(["auth", "cart"]);
  const resumedSpending = await sumIterationSpending(app.db, { iterationId: resumedIteration.id });
  expect(resumedSpending).toEqual(await sumIterationSpending(app.db, { iterationId: stoppedIteration.id }));
  expect(microdollarsBeforePause).toBeGreaterThan(0);
  expect(resumedSpending.spentMicroDollars).toBeGreaterThan(microdollarsBeforePause);
  expect(resumedSpending.spentMicroDollars).toBeLessThanOrEqual(6e6);
});

test("a reviewer, a critic and a judge that the limit interrupts each reuse their completed turns in the next attempt", async () => {
  const app = await startTestApp({
    policy: { ...OUTPUT_PRICED_POLICY, max_usd_per_iteration: 1.5 },
    usage: {
      ...UNIFORM_USAGE,
      toolTurns: { min: 1, max: 1 },
      readFileInput: { path: "README.md", start_line: 1, end_line: 1 },
    },
    defects: [{ ...UNCHECKED_INPUT_DEFECT, reviewer: "robustness" }],
  });
  const pull = await app.openPull(UNSAFE_FILES);

  for (const [index, maxUsdPerIteration] of [2.5, 2.5, 10].entries()) {
    expect(listReviewAndCheckStates(pull)).toEqual(["action_required"]);
    await app.setPolicy({ max_usd_per_iteration: maxUsdPerIteration }, "account");
    await app.runAndWaitUntilIdle(
      app.repo.commitFiles("main", { "AGENTS.md": `Indent by ${index + 2} spaces.\n` }),
    );
    await app.submitAction(pull, { kind: "rerun" });
  }

  // The last call of an attempt is truncated by its lowered max_tokens, and is the only one that is repeated.
  expect(app.listModelRequests().map(({ role, turn }) => `${role} ${turn}`)).toEqual(
    ["robustness", "critic", "judge"].flatMap((role) => [`${role} 1`, `${role} 2`, `${role} 2`]),
  );
  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect((await app.loadPullHistory(pull)).findings).toMatchObject([{ number: 1, status: "open" }]);
});

test("at the monthly limit the finished parts are posted, channels are notified, and the remaining parts are deferred", async () => {
  const receiver = await startReceiver();
  const notificationChannels = [{ name: "team", kind: "slack", events: ["monthly_limit"] }];
  const app = await startTestApp({
    env: { TRIBUNAL_CHANNEL_TEAM_URL: `${receiver.url}/team` },
    policy: { ...OUTPUT_PRICED_POLICY, max_usd_per_month: 4.5, notify: notificationChannels },
    usage: UNIFORM_USAGE,
    defects: PART_DEFECTS,
  });
  const pull = await app.openPull(THREE_PART_FILES);

  expect(listPostedDefects(pull)).toEqual(["auth"]);
  expect(getBotOutput(pull).check.conclusion).toBe("action_required");
  const { iterations } = await app.loadPullHistory(pull);
  expect(iterations).toMatchObject([{ status: "incomplete" }, { status: "waiting" }]);
  expect(findRemainingReviewEstimate(iterations[0].outcome.failures).remedy).toContain(
    "resumes automatically next month",
  );
  await expectStoppedStatus(app, pull, "waiting_for_quota", /\$4\.50/);
  expect(receiver.receivedRequests).toMatchObject([
    { body: expect.stringContaining("The limit is reached") },
  ]);
});

test("a worker with a stale fencing token stores nothing, and a retry after an import of posts inherits no progress", async () => {
  const app = await startTestApp({
    policy: { ...OUTPUT_PRICED_POLICY, max_usd_per_pull: 5 },
    usage: UNIFORM_USAGE,
  });
  const pull = await app.openPull(THREE_PART_FILES);
  const [iterationRow] = await app.db.select().from(iteration);

  const staleRow = { ...iterationRow, brief: null, fencingToken: iterationRow.fencingToken - 1 };
  await expect(loadOrBuildBrief(app.db, staleRow, {}, async () => ({ context: "stale" }))).rejects.toThrow(
    "superseded",
  );
  await recordStage(app.services, staleRow, { part: 9, role: "judge", task: "", status: "running" });
  expect(await app.db.select().from(iteration)).toEqual([iterationRow]);
  expect((await app.loadStagesAndCalls(pull)).stages.map(({ part }) => part)).not.toContain(9);

  const { id: _id, ...baseColumns } = iterationRow;
  const storedBrief = { ...JSON.parse(baseColumns.brief), progress: undefined };
  const insertIteration = async (columns) => {
    const values = { ...baseColumns, status: "stopped", brief: null, ...columns };
    return (await app.db.insert(iteration).values(values).returning())[0];
  };
  const loadProgress = async (iterationNumber) =>
    (
      await loadOrBuildBrief(
        app.db,
        await insertIteration({ number: iterationNumber }),
        {},
        async () => storedBrief,
      )
    ).progress;

  expect(await loadProgress(2)).toBeDefined();
  await insertIteration({ number: 3, triggers: { ...baseColumns.triggers, answeredKeys: [] } });
  expect(await loadProgress(4)).toBeUndefined();
});
