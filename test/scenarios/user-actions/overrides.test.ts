import { expect, test } from "vitest";
import {
  BUGGY_LINES,
  buildCartFiles,
  INJECTION_DEFECT,
  ROUNDING_DEFECT,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import {
  addMergeLabel,
  approvePull,
  pushCommit,
  reportPassingCheck,
  startMergeFixture,
} from "#/test/scenarios/merge/merge-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";
import { buildErrorMatcher, createDashboardClient } from "./dashboard-client.ts";

const ACTION_REASON = "Only staff reach it. cc @everyone";
const buildOverrideAction = (decision) => ({ kind: "override", decision, reason: ACTION_REASON });

test("an override preview has no side effects, and an override applies to one head and names its user in every output", async () => {
  const app = await startCartFixture();
  const [writerClient, authorClient] = [
    await createDashboardClient(app, "colleague"),
    await createDashboardClient(app, "author"),
  ];
  const pull = await app.openPull(buildCartFiles({ 5: BUGGY_LINES.query }));
  const [initialHistory, requestCount] = [await app.loadPullHistory(pull), app.github.requests.length];

  const preview = await writerClient.previewAction(pull, buildOverrideAction("APPROVE"));
  await app.waitUntilIdle();
  expect(preview.steps.map(({ summary }) => summary)).toEqual([
    "Approve",
    "Dismiss Tribunal's earlier review: This request for changes no longer holds.",
    "Update the summary comment",
    "Pass the check: Overridden by colleague: APPROVE",
  ]);
  expect(await app.loadPullHistory(pull)).toEqual(initialHistory);
  expect(app.github.requests.slice(requestCount).filter(({ isWrite }) => isWrite)).toEqual([]);

  await expect(authorClient.submitAction(pull, buildOverrideAction("APPROVE"))).rejects.toMatchObject(
    buildErrorMatcher(403, "admin rights"),
  );
  // The second of two concurrent requests is validated against the history that includes the first.
  const overrideResults = await Promise.allSettled(
    [1, 2].map(() => writerClient.submitAction(pull, buildOverrideAction("APPROVE"))),
  );
  expect(overrideResults.filter(({ status }) => status === "rejected")).toMatchObject([
    { reason: buildErrorMatcher(409, "already") },
  ]);
  const { states, reviews, check, summary } = getBotOutput(pull);
  expect([states, check.conclusion]).toEqual([["DISMISSED", "APPROVED"], "success"]);
  expect(reviews[1].body).toContain(preview.steps[0].texts[0]);
  for (const text of [reviews[1].body, summary, check.summary]) {
    expect(text).toContain("**Overridden** by `colleague`, in place of REQUEST_CHANGES: Only staff");
    expect(text).not.toContain("@everyone");
  }

  const { client } = await createUserApi(app, "colleague");
  const pullId = (await app.getPullRow(pull)).id;
  const readReport = async (format) => (await client.pulls.report({ pullId, format })).text();
  const expectedOverride = {
    decision: "APPROVE",
    override: { actor: "colleague", reason: ACTION_REASON, replaced: "REQUEST_CHANGES" },
  };
  expect(await client.pulls.get({ pullId })).toMatchObject(expectedOverride);
  expect(JSON.parse(await readReport("json"))).toMatchObject(expectedOverride);
  expect(JSON.parse(await readReport("sarif")).runs[0].properties).toMatchObject(expectedOverride);
  expect(await readReport("md")).toContain(
    "**Overridden** to APPROVE by `colleague`, in place of REQUEST_CHANGES: Only staff reach it.",
  );
  await writerClient.submitAction(pull, buildOverrideAction(null));
  expect(JSON.parse(await readReport("json"))).toMatchObject({ decision: "REQUEST_CHANGES", override: null });
  await writerClient.submitAction(pull, buildOverrideAction("APPROVE"));

  const previousHead = pull.head;
  app.github.webhooks.hold();
  await pull.push({ "notes.txt": "More\n" });
  await expect(
    writerClient.submitAction(pull, buildOverrideAction("COMMENT"), previousHead),
  ).rejects.toMatchObject(buildErrorMatcher(409, "head has moved"));
  await app.waitUntilIdle();
  expect(getBotOutput(pull).states.filter((state) => state !== "DISMISSED")).toEqual(["CHANGES_REQUESTED"]);
  expect(getBotOutput(pull).check.conclusion).toBe("failure");
});

test("dismissals, restores and regrades name the user, and a regrade survives a re-run", async () => {
  const app = await startCartFixture({
    policy: { severity_rules: [{ category: ["logic_error"], ignore: true }] },
  });
  const [writerClient, authorClient] = [
    await createDashboardClient(app, "colleague"),
    await createDashboardClient(app, "author"),
  ];
  const pull = await app.openPull(buildCartFiles({ 5: BUGGY_LINES.query, 25: BUGGY_LINES.price }));
  const getFindingThread = () => getBotOutput(pull).getThreadByTitle(INJECTION_DEFECT.title);
  const downgradeAction = { kind: "regrade", finding: 1, severity: "P1", reason: ACTION_REASON };

  await expect(writerClient.submitAction(pull, { ...downgradeAction, reason: " " })).rejects.toMatchObject(
    buildErrorMatcher(400, "action.reason"),
  );

  await writerClient.submitAction(pull, { kind: "dismiss", finding: 1, reason: ACTION_REASON });
  expect([getBotOutput(pull).states.at(-1), getFindingThread().resolved]).toEqual(["APPROVED", true]);
  await authorClient.submitAction(pull, { kind: "restore", finding: 1, reason: ACTION_REASON });
  expect([getBotOutput(pull).states.slice(1), getFindingThread().resolved]).toEqual([
    ["DISMISSED", "CHANGES_REQUESTED"],
    false,
  ]);
  await writerClient.submitAction(pull, downgradeAction);
  expect(
    getFindingThread()
      .comments.slice(1)
      .map(({ body }) => body.split(":")[0]),
  ).toEqual([
    "**Dismissed** by `colleague`",
    "**Restored** by `author`",
    "**Severity changed** to P1 by `colleague`",
  ]);

  // The policy ignores F-2.
  expect(pull.threads).toHaveLength(1);
  await writerClient.submitAction(pull, { kind: "restore", finding: 2, reason: ACTION_REASON });
  expect(getBotOutput(pull).getThreadByTitle(ROUNDING_DEFECT.title).comments[0].body).toContain(
    "**Restored** by `colleague`",
  );

  await writerClient.submitAction(pull, { kind: "rerun" });
  const { findings, iterations } = await app.loadPullHistory(pull);
  expect(iterations.map(({ decision }) => decision)).toEqual(["REQUEST_CHANGES", "COMMENT"]);
  expect([findings[0].severity, getBotOutput(pull).check.conclusion]).toEqual(["P1", "success"]);
});

test("an override of an incomplete review marks no code as read, and an override with a user's approval merges the pull request", async () => {
  const app = await startMergeFixture({ interceptRequest: () => ({ refusal: true }) });
  const writerClient = await createDashboardClient(app, "colleague");
  const pull = await app.openPullWithActions({ files: buildCartFiles({ 5: BUGGY_LINES.query }) });
  await writerClient.submitAction(pull, buildOverrideAction("APPROVE"));

  app.panel.interceptRequest = () => undefined;
  await app.runActions(pull, pushCommit, reportPassingCheck, addMergeLabel, approvePull);
  expect(getBotOutput(pull).states).toEqual(["DISMISSED", "CHANGES_REQUESTED"]);
  app.expectUnmerged(pull, "The review requests changes");

  expect((await writerClient.previewAction(pull, buildOverrideAction("APPROVE"))).notes).toEqual([
    expect.stringContaining("merges"),
  ]);
  await writerClient.submitAction(pull, buildOverrideAction("APPROVE"));
  app.expectMerged(pull);
});
