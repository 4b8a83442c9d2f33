import { expect, test } from "vitest";
import { buildReplaceEdit } from "#/test/support/scripted-fixer.ts";
import {
  FIXED_TAX_SOURCE,
  listRepliesByThread,
  listRespondCalls,
  listResponseBodies,
  matchSubstring,
  NO_REVIEW_POLICY,
  RAISE_RATE_SCRIPT,
  startRespondFixture,
  submitInlineComments,
  TAX_FILES,
  TAX_PATH,
  UPDATE_REF_REQUEST_PATTERN,
} from "./respond-fixture.ts";

function expectSingleFix(app, pull, label = "") {
  expect(app.listBotCommitSubjects(pull), label).toEqual([RAISE_RATE_SCRIPT.subject]);
  expect(listRepliesByThread(pull), label).toEqual([[matchSubstring(`**Fixed** in ${pull.head}`)]]);
  expect(listResponseBodies(pull), label).toHaveLength(1);
}

test("a concurrent push or force-push restarts the fix from the new head, and is not overwritten", async () => {
  const app = await startRespondFixture({ policy: NO_REVIEW_POLICY });
  const setupsByRaceName = {
    "while the fix is written": (pushConcurrently) => {
      app.panel.interceptRequest = async ({ role }) => void (role === "fixer" && (await pushConcurrently()));
    },
    "just before the push": (pushConcurrently) =>
      app.github.onRequest(({ body }) => UPDATE_REF_REQUEST_PATTERN.body.test(body) && pushConcurrently()),
  };
  for (const [raceName, setUpRace] of Object.entries(setupsByRaceName)) {
    const pull = await app.openOwnPull();
    let concurrentPush: Promise<string>;
    setUpRace(() => (concurrentPush ??= pull.push({ [TAX_PATH]: `// Theirs\n${TAX_FILES[TAX_PATH]}` })));
    await app.runAndWaitUntilIdle(submitInlineComments(pull));

    expectSingleFix(app, pull, raceName);
    expect(app.repo.listCommits(pull.head)[0].parents, raceName).toEqual([await concurrentPush]);
    expect(app.readFileAtHead(pull), raceName).toBe(`// Theirs\n${FIXED_TAX_SOURCE}`);
  }

  const pull = await app.openOwnPull();
  const ancestorHead = pull.head;
  await app.runAndWaitUntilIdle(pull.push({ "secret.txt": "Pushed by mistake\n" }));
  const removeListener = app.github.onRequest(({ body }) => {
    if (!UPDATE_REF_REQUEST_PATTERN.body.test(body)) return;
    removeListener();
    return pull.resetHead(ancestorHead);
  });

  await app.runAndWaitUntilIdle(submitInlineComments(pull));

  expectSingleFix(app, pull);
  expect(app.repo.listCommits(pull.head)[0].parents).toEqual([ancestorHead]);
  expect(app.readFileAtHead(pull, "secret.txt")).toBeUndefined();
});

test("a write that GitHub applies despite a 502 response results in one commit and one reply", async () => {
  const app = await startRespondFixture({ policy: NO_REVIEW_POLICY });
  const requestPatternsByWriteName = {
    "the push": UPDATE_REF_REQUEST_PATTERN,
    "the replies": { body: /addPullRequestReviewThreadReply/ },
    "their submission": { path: /reviews\/\d+\/events$/ },
  };
  for (const [writeName, pattern] of Object.entries(requestPatternsByWriteName)) {
    const pull = await app.openOwnPull();
    const requestCount = app.github.requests.length;
    app.github.failNext(pattern, { status: 502, shouldApplyRequest: true });
    await app.runAndWaitUntilIdle(submitInlineComments(pull));
    await app.advanceClock("1 minute");

    expect(app.github.requests.slice(requestCount), writeName).toContainEqual(
      expect.objectContaining({ status: 502 }),
    );
    expectSingleFix(app, pull, writeName);
  }
  expect(listRespondCalls(app).filter((call) => call === "fixer")).toHaveLength(3);
});

test("a held fix is pushed once it is released, and not after a push, a policy change or a rejection", async () => {
  const app = await startRespondFixture({ policy: { ...NO_REVIEW_POLICY, hold: ["fixes"] } });
  const findPendingHold = async (pull) => {
    const heldEffect = (await app.loadPullHistory(pull)).effects.find(({ status }) => status === "held");
    return heldEffect && { pull, holdId: heldEffect.id };
  };
  const resolveHold = (kind, { pull, holdId }) => app.submitAction(pull, { kind, holdId });
  const pull = await app.openOwnPull();

  await app.runAndWaitUntilIdle(submitInlineComments(pull));
  const staleHold = await findPendingHold(pull);
  await app.runAndWaitUntilIdle(pull.push({ "notes.txt": "More\n" }));
  expect(await resolveHold("release", staleHold)).toContain("is not pending");
  expect(listRepliesByThread(pull)).toEqual([[]]);

  expect(listRespondCalls(app).filter((call) => call.includes("/git/"))).toEqual([]);
  await resolveHold("release", await findPendingHold(pull));
  expectSingleFix(app, pull);

  const rejectedPull = await app.openOwnPull();
  await app.runAndWaitUntilIdle(submitInlineComments(rejectedPull));
  await app.setPolicy({ hold: [] });
  await app.runAndWaitUntilIdle(rejectedPull.addComment("colleague", "@tribunal help"));
  await resolveHold("reject", await findPendingHold(rejectedPull));
  expect(app.listBotCommitSubjects(rejectedPull)).toEqual([]);
  expect(listRepliesByThread(rejectedPull)).toEqual([[matchSubstring("maintainer rejected the fix.")]]);
  expect(await findPendingHold(rejectedPull)).toBeUndefined();
});

test("a pause stops a running fixer, and a resume answers the comment", async () => {
  const app = await startRespondFixture({ policy: NO_REVIEW_POLICY });
  const pull = await app.openOwnPull();
  app.panel.interceptRequest = async ({ role }) => {
    if (role !== "fixer") return undefined;
    app.panel.interceptRequest = () => undefined;
    await pull.addComment("colleague", "@tribunal pause");
    return { hang: true };
  };
  await app.runAndWaitUntilIdle(submitInlineComments(pull));
  await app.runSweep();
  expect(listRespondCalls(app)).toEqual(["assessor", "fixer"]);
  expect(listRepliesByThread(pull)).toEqual([[]]);

  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal resume"));
  expectSingleFix(app, pull);
});

test("failing CI on the App's own commit gets one fix attempt", async () => {
  const ciFixScript = {
    commentText: "free is unused",
    subject: "Repair",
    edits: [buildReplaceEdit(TAX_PATH, "const free", "export const free")],
  };
  const app = await startRespondFixture({
    policy: NO_REVIEW_POLICY,
    feedbackScripts: [RAISE_RATE_SCRIPT, ciFixScript],
  });
  const pull = await app.openOwnPull();
  const reportFailedCheck = (name: string) =>
    app.runAndWaitUntilIdle(
      pull.reportCheck({ name, conclusion: "failure", summary: ciFixScript.commentText }),
    );

  await app.runAndWaitUntilIdle(submitInlineComments(pull));
  await reportFailedCheck("build");
  expect(listResponseBodies(pull).at(-1)).toContain(`**Fixed** in ${pull.head}`);
  expect((await app.getPullRow(pull)).attentionReasons).toEqual([]);

  const respondCalls = listRespondCalls(app);
  await reportFailedCheck("build");
  expect(listRespondCalls(app)).toEqual(respondCalls);
  expect(app.listBotCommitSubjects(pull)).toEqual([RAISE_RATE_SCRIPT.subject, "Repair"]);
  expect((await app.getPullRow(pull)).attentionReasons).toEqual([
    "CI still fails after Tribunal's one repair.",
  ]);
});
