import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  captureReviewedLines,
  FIXED_LINES,
  hangRoleCall,
  INJECTION_DEFECT,
  listFindingStatuses,
  listIterationStatuses,
  ROUNDING_DEFECT,
  runWithWebhooksHeld,
  startCartFixture,
  withScriptedRecheck,
} from "./cart-fixture.ts";

const rejectReviewerRequests = ({ role }: { role: string }) =>
  role === "robustness" ? ({ refusal: true } as const) : undefined;

test("consecutive pushes dismiss the approval immediately, and are debounced into one iteration", async () => {
  const app = await startCartFixture({ policy: { quiet_seconds: 600 } });
  const pull = await app.openPull(buildCartFiles({ 20: FIXED_LINES.price }));
  const callCount = app.model.calls.length;

  for (const revision of [1, 2])
    await app.runAndWaitUntilIdle(pull.push({ "README.md": `# Revision ${revision}\n` }));
  expect(await listIterationStatuses(app, pull)).toEqual(["complete", "queued"]);
  expect(app.model.calls).toHaveLength(callCount);
  expect([getBotOutput(pull).states, getBotOutput(pull).check?.status]).toEqual([
    ["DISMISSED"],
    "in_progress",
  ]);

  // A requested review ignores `quiet_seconds`.
  const reviewedLines = await captureReviewedLines(app, () => pull.addComment("author", "@tribunal review"));
  expect(reviewedLines).toEqual(["-# Shop", "+# Revision 2"]);
  expect(await listIterationStatuses(app, pull)).toEqual(["complete", "complete"]);
});

test("a push, a close and a pause each stop a running review, and only the last head gets a review", async () => {
  const app = await startCartFixture();
  let pendingCall = hangRoleCall(app, "robustness");
  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: FIXED_LINES.price }) });
  const firstHead = pull.head;
  await pendingCall;

  pendingCall = hangRoleCall(app, "judge");
  await pull.push(buildCartFiles({ 20: BUGGY_LINES.query }));
  await pendingCall;
  await app.runAndWaitUntilIdle(pull.close());
  for (const head of [firstHead, pull.head])
    expect(app.repo.listCheckRuns(head)).toMatchObject([{ conclusion: "cancelled" }]);
  expect([...pull.reviews, ...pull.comments]).toEqual([]);
  const { stages, calls } = await app.loadStagesAndCalls(pull);
  expect(stages.find(({ role }) => role === "judge").status).toBe("stopped");
  expect(calls.at(-1)).toMatchObject({ role: "judge", answer: null, endedAt: expect.any(Date) });
  expect(calls.at(-1).cost).toBeGreaterThan(0);

  pendingCall = hangRoleCall(app, "judge");
  await pull.reopen();
  await pendingCall;
  await app.runAndWaitUntilIdle(pull.addComment("author", "@tribunal pause"));
  const callCount = app.model.calls.length;
  await app.runAndWaitUntilIdle(pull.push(buildCartFiles({ 20: FIXED_LINES.query })));
  expect(app.model.calls).toHaveLength(callCount);
  expect(app.model.calls.filter(({ isAborted }) => isAborted)).toHaveLength(3);
  expect(getBotOutput(pull).check).toMatchObject({ conclusion: "action_required", title: "Paused" });

  await app.runAndWaitUntilIdle(pull.addComment("author", "@tribunal resume"));
  expect(await listIterationStatuses(app, pull)).toEqual(["stopped", "stopped", "stopped", "complete"]);
  expect(getBotOutput(pull).reviews).toMatchObject([{ state: "APPROVED", commit: pull.head }]);
  expect(pull.threads).toEqual([]);
});

test("a review that ends before the push webhook arrives posts nothing for the old head", async () => {
  const app = await startCartFixture();
  app.github.webhooks.hold();
  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: FIXED_LINES.query }) });
  const firstHead = pull.head;
  app.panel.interceptRequest = async () => {
    app.panel.interceptRequest = () => undefined;
    await pull.push(buildCartFiles({ 20: BUGGY_LINES.query }));
  };

  await app.runAndWaitUntilIdle(app.github.webhooks.send(app.github.webhooks.take()[0]));

  expect(await listIterationStatuses(app, pull)).toEqual(["complete", "complete"]);
  expect(getBotOutput(pull).reviews).toMatchObject([{ state: "CHANGES_REQUESTED", commit: pull.head }]);
  expect(pull.checkRuns).toMatchObject([{ conclusion: "failure" }]);
  expect(app.repo.listCheckRuns(firstHead).map(({ conclusion }) => conclusion)).not.toContain("success");
});

test("an incomplete iteration keeps the change request, and the next one reads its hunks and answers its replies once", async () => {
  const app = await startCartFixture({ defects: [INJECTION_DEFECT, withScriptedRecheck(ROUNDING_DEFECT)] });
  const pull = await app.openPull(buildCartFiles({ 5: BUGGY_LINES.query, 20: BUGGY_LINES.price }));
  const getDisputedThread = () => getBotOutput(pull).getThreadByTitle(ROUNDING_DEFECT.title);
  app.panel.interceptRequest = rejectReviewerRequests;

  await runWithWebhooksHeld(
    app,
    () => pull.push(buildCartFiles({ 5: FIXED_LINES.query, 20: BUGGY_LINES.price })),
    () => pull.replyToThread("author", getDisputedThread(), "disputes open"),
  );
  expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
  expect(getBotOutput(pull).check?.conclusion).toBe("action_required");
  expect((await app.getPullRow(pull)).attentionReasons).toEqual(["The review could not be completed."]);

  app.panel.interceptRequest = () => undefined;
  const reviewedLines = await captureReviewedLines(app, () => pull.push({ "README.md": "# The shop\n" }));
  expect(reviewedLines).toEqual(expect.arrayContaining([`+${FIXED_LINES.query}`, "+# The shop"]));
  expect(await listIterationStatuses(app, pull)).toEqual(["complete", "incomplete", "complete"]);
  // F-2 would be conceded if the dispute were counted twice.
  expect(await listFindingStatuses(app, pull)).toEqual(["fixed", "open"]);
  expect(getDisputedThread().comments.slice(2)).toMatchObject([
    { body: expect.stringContaining("Still open.") },
  ]);
  expect(getBotOutput(pull).states).toEqual(["DISMISSED", "COMMENTED"]);
  expect((await app.getPullRow(pull)).attentionReasons).toEqual([]);
});
