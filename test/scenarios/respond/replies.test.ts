import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { buildCreateEdit } from "#/test/support/scripted-fixer.ts";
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
  WRONG_RATE_COMMENT,
} from "./respond-fixture.ts";

test("nine comments are answered once in one review, with duplicated or dropped webhooks", async () => {
  const assessmentCases = [
    [{ kind: "security" }, "✅"],
    [{ kind: "performance", gain_percent: 30 }, "✅"],
    [{ kind: "performance", gain_percent: 2 }, "💬"],
    [{ kind: "best_practice", benefit: 2, effort: 1 }, "💬"],
    [{ kind: "style", is_trivial: true }, "✅"],
    [{ kind: "subjective" }, "❓"],
    [{ kind: "bug", holds: false }, "💬"],
    [{ kind: "design_dispute" }, "💬"],
    [{ kind: "other" }, "A scripted reply."],
  ];
  const feedbackScripts = assessmentCases.map(([assessment], index) => ({
    commentText: `<${index}>`,
    assessment,
    edits: [buildCreateEdit(`${index}.txt`, "x")],
  }));
  const app = await startRespondFixture({
    policy: NO_REVIEW_POLICY,
    feedbackScripts: [...feedbackScripts, RAISE_RATE_SCRIPT],
  });
  const { webhooks } = app.github;
  const pull = await app.openOwnPull();

  webhooks.hold();
  await submitInlineComments(
    pull,
    feedbackScripts.map(({ commentText }) => commentText),
  );
  const deliveries = webhooks.take();
  webhooks.release();
  for (const delivery of [...deliveries, ...deliveries.toReversed()]) await webhooks.send(delivery);
  await app.waitUntilIdle();
  await app.runAndWaitUntilIdle(pull.editThread("colleague", pull.threads[2], "<2>, I mean"));

  expect(listRepliesByThread(pull)).toEqual(
    assessmentCases.map(([, expectedText]) => [matchSubstring(expectedText)]),
  );
  expect(listResponseBodies(pull)).toEqual([matchSubstring("3 fixed, 4 discussed, 1 asked, 1 acknowledged")]);
  expect(pull.reviews.filter(({ body, author }) => author === "tribunal[bot]" && !body)).toEqual([]);
  expect(app.listBotCommitSubjects(pull)).toHaveLength(3);

  webhooks.hold();
  await pull.addComment("colleague", WRONG_RATE_COMMENT);
  for (const _ of [1, 2, 3]) await app.runSweep();
  expect(listResponseBodies(pull).slice(1)).toEqual([matchSubstring(`**Fixed** in ${pull.head}`)]);
  expect(app.readFileAtHead(pull)).toBe(FIXED_TAX_SOURCE);
  expect((await app.loadPullHistory(pull)).feedback).toHaveLength(10);
});

test("only a writer's comment on one of the App's own pull requests causes a model call or a push", async () => {
  const app = await startRespondFixture({ policy: { ...NO_REVIEW_POLICY, own_labels: ["tend"] } });
  const ownPull = await app.openOwnPull();
  await app.runAndWaitUntilIdle(submitInlineComments(ownPull, [WRONG_RATE_COMMENT], "triager"));
  const labelledPull = await app.openPull(TAX_FILES);
  await labelledPull.addLabel("triager", "tend");
  await app.runAndWaitUntilIdle(submitInlineComments(labelledPull));

  await app.setPolicy({ respond: false });
  await submitInlineComments(ownPull);
  await app.runAndWaitUntilIdle(ownPull.addComment("colleague", "@tribunal fix"));
  expect(getBotOutput(ownPull).commentBodies).toEqual([matchSubstring("Fixes are switched off")]);
  expect(listRespondCalls(app)).toEqual([]);
  expect([ownPull, labelledPull].flatMap(listResponseBodies)).toEqual([]);

  await app.setPolicy({ mode: "observe" });
  await app.runAndWaitUntilIdle(submitInlineComments(ownPull));
  await app.setPolicy({});
  await app.runAndWaitUntilIdle(ownPull.edit({ title: "Switched on again" }));
  expect(listRespondCalls(app), "comments made while responding was disabled are skipped").toEqual([]);
  await labelledPull.removeLabel("maintainer", "tend");
  await app.runAndWaitUntilIdle(labelledPull.addLabel("maintainer", "tend"));
  expect(app.readFileAtHead(labelledPull)).toBe(FIXED_TAX_SOURCE);
});

test("after two disagreements the App applies the request or reports that it cannot", async () => {
  const assessment = { kind: "design_dispute" };
  const app = await startRespondFixture({
    policy: NO_REVIEW_POLICY,
    feedbackScripts: [
      { ...RAISE_RATE_SCRIPT, assessment },
      { commentText: "Rewrite", assessment, declineReason: "That is a month's work." },
    ],
  });
  const pull = await app.openOwnPull();
  const resendRequests = () =>
    pull.submitReview("colleague", {
      event: "COMMENT",
      replies: pull.threads.map((thread) => ({ thread, body: `I insist. ${thread.comments[0].body}` })),
    });
  await app.runAndWaitUntilIdle(submitInlineComments(pull, [WRONG_RATE_COMMENT, "Rewrite it all."]));
  await app.runAndWaitUntilIdle(resendRequests());
  expect(app.listBotCommitSubjects(pull)).toEqual([]);

  await app.runAndWaitUntilIdle(resendRequests());
  expect(listRepliesByThread(pull)).toEqual([
    [
      matchSubstring("💬"),
      matchSubstring("💬"),
      matchSubstring(`**Fixed** in ${pull.head}. You have the last word.`),
    ],
    [
      matchSubstring("💬"),
      matchSubstring("💬"),
      matchSubstring("needs attention.** That is a month's work."),
    ],
  ]);
  expect(app.readFileAtHead(pull)).toBe(FIXED_TAX_SOURCE);
});
