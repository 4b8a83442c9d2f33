import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  getFirstThread,
  listFindingStatuses,
  listFirstThreadReplies,
  runWithWebhooksHeld,
  startCartFixture,
} from "./cart-fixture.ts";

test("commands in comments, reviews, threads and edits run with their author's permissions, and questions are answered once", async () => {
  const app = await startCartFixture({
    answerQuestion: (text) => (text.includes("rate") ? "In percent." : "In cents."),
  });
  const pull = await app.openPull(buildCartFiles({ 20: BUGGY_LINES.query }));
  const callCount = app.model.calls.length;
  const editedComment = await pull.addComment("colleague", "Will look tomorrow.");

  await runWithWebhooksHeld(
    app,
    () => pull.editComment("author", editedComment, "@tribunal dismiss F-1 not a problem"),
    () => pull.addComment("author", "Thanks all.\r\n\r\n@Tribunal HELP\r\n"),
    () => pull.addComment("triager", "@tribunal full review"),
    () => pull.submitReview("colleague", { event: "COMMENT", body: "Fine by me. /tribunal config" }),
  );
  const expectedResponses = [
    "takes admin rights",
    "| `full review` |",
    "Only people with write access",
    "skip_reviewers",
  ];
  expect(getBotOutput(pull).commentBodies).toEqual(
    expectedResponses.map((text) => expect.stringContaining(text)),
  );
  expect(pull.comments.find(({ body }) => body.includes("HELP")).reactions).toEqual(["EYES"]);
  expect(await listFindingStatuses(app, pull)).toEqual(["open"]);
  expect(app.model.calls).toHaveLength(callCount);

  await runWithWebhooksHeld(
    app,
    () =>
      pull.addComment(
        "colleague",
        "@tribunal dismiss F-1 the id is a number\n@tribunal in what unit is net?",
      ),
    () => pull.replyToThread("colleague", getFirstThread(pull), "@tribunal and the rate?"),
  );
  await app.runSweep();
  expect(await listFindingStatuses(app, pull)).toEqual(["dismissed"]);
  expect(getBotOutput(pull).commentBodies.slice(expectedResponses.length)).toEqual([
    expect.stringContaining("In cents."),
  ]);
  expect(listFirstThreadReplies(pull).toSorted()).toEqual([
    "**Dismissed** by `colleague`: the id is a number",
    expect.stringContaining("In percent."),
  ]);
  expect(getFirstThread(pull).comments.find(({ author }) => author === "colleague").reactions).toEqual([
    "EYES",
  ]);
  expect([getFirstThread(pull).resolved, getBotOutput(pull).check.conclusion]).toEqual([true, "success"]);
});
