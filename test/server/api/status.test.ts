import { expect, test } from "vitest";
import { findLastArrivalTime } from "#/db/queries/missed-deliveries.ts";
import { SIGN_IN_DEFECTS, SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

test("a polled review that fails on an invalid model key has the same status in every route, until it is re-run", async () => {
  const app = await startTestApp({
    defects: SIGN_IN_DEFECTS,
    policy: { hold: ["REQUEST_CHANGES"], merge: true },
  });
  const { client } = await createUserApi(app, "colleague");
  const repositoryId = app.repo.id;
  app.github.webhooks.target = null;
  await app.db.execute("update repository set last_event_at = null");
  const lastArrivalTime = await findLastArrivalTime(app.db);
  app.panel.interceptRequest = () => ({ error: { status: 401, type: "authentication_error" } });
  const pull = await app.openPull(SIGN_IN_FILES);
  await app.runSweep();

  const pullId = (await app.getPullRow(pull)).id;
  const { status, mergeConditions } = await client.pulls.get({ pullId });
  expect(status).toMatchObject({
    code: "incomplete",
    causes: expect.arrayContaining([expect.stringContaining("key was refused")]),
  });
  expect((await client.lists.inbox({})).items).toMatchObject([{ status }]);
  expect((await client.activity.deliveries({ pullId })).items).toMatchObject([
    { event: "sync", action: "poll", outcome: "Started iteration 1", reviewStatus: status },
  ]);
  const expectedHealth = {
    lastEventAt: expect.any(String),
    faults: [{ kind: "reviews_stopped", pulls: [{ status }] }],
  };
  expect(await client.repositories.get({ repositoryId })).toMatchObject(expectedHealth);
  expect((await client.repositories.list()).accounts[0].repositories).toMatchObject([expectedHealth]);
  expect(await findLastArrivalTime(app.db)).toEqual(lastArrivalTime);
  expect(mergeConditions[0]).toMatchObject({
    outcome: "unmet",
    reason: expect.stringMatching(/no `.+` label/),
  });
  expect(getBotOutput(pull).summary).not.toContain("Merging");

  app.panel.interceptRequest = () => undefined;
  await app.submitAction(pull, { kind: "rerun" });
  expect((await client.repositories.get({ repositoryId })).faults).toEqual([]);
  expect((await client.activity.deliveries({ pullId })).items.at(-1).reviewStatus).toMatchObject({
    code: "incomplete",
    nextStep: null,
  });
  const [{ holds }] = (await client.lists.inbox({})).items;
  await app.submitAction(pull, { kind: "reject", holdId: holds[0].id });
  expect((await client.lists.pulls({})).items).toMatchObject([{ status: { code: "review_rejected" } }]);
  expect(getBotOutput(pull).states).toEqual([]);

  await app.submitAction(pull, { kind: "override", decision: "APPROVE", reason: "Only staff reach it." });
  for (const { number, status: findingStatus } of (await client.pulls.get({ pullId })).findings)
    if (findingStatus === "open")
      await app.submitAction(pull, { kind: "dismiss", finding: number, reason: "Intended." });
  expect((await client.pulls.get({ pullId })).override).toMatchObject({ replaced: "REQUEST_CHANGES" });
});
