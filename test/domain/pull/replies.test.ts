import { expect, test } from "vitest";
import { buildActor } from "#/test/support/pull-state.ts";
import { createInMemoryPull } from "./in-memory-pull.ts";

function replyAndRecheckFinding(pull, recheck, login = "author") {
  pull.replyToThread(login, "I disagree.");
  pull.finishIteration({ recheck });
}

test.for([
  ["refutes it", { stance: "disputes", status: "withdrawn" }, "withdrawn", ["Withdrawn."]],
  [
    "claims a fix without evidence",
    { status: "fixed", verified: false },
    "open",
    ["could not confirm from the code"],
  ],
  ["disputes it for the first time", { stance: "disputes" }, "open", ["Still open."]],
  ["promises a fix", { stance: "answers", reply: "" }, "open", []],
])(
  "a recheck updates the status and the thread of a P1 after a reply that %s",
  ([, recheck, status, replies]) => {
    const pull = createInMemoryPull(["P1"]);

    replyAndRecheckFinding(pull, recheck);

    expect(pull.listFindingStatuses()).toEqual([status]);
    expect(pull.listReplies()).toEqual(replies.map((text) => expect.stringContaining(text)));
    expect(pull.listReviewStates()).toHaveLength(1 + replies.length);
    expect(pull.listReviewStates().includes("APPROVED")).toBe(status === "withdrawn");
    expect(pull.getState().snapshot.threads[0].isResolved).toBe(status === "withdrawn");
  },
);

test("a P1 that a writer disputes twice is conceded", () => {
  const pull = createInMemoryPull(["P1"]);

  for (const _ of [1, 2]) replyAndRecheckFinding(pull, { stance: "disputes" });

  expect(pull.listReplies().at(-1)).toContain("Conceded.");
  expect(pull.listWrites("resolve-thread")).toMatchObject([{ resolved: true }]);
  expect(pull.listReviewStates().at(-1)).toBe("APPROVED");
});

test("a dispute without a finding number concedes no finding", () => {
  const pull = createInMemoryPull(["P1"]);

  for (const _ of [1, 2]) {
    pull.addComment("author", "@tribunal I disagree with all of this.");
    pull.finishIteration({ recheck: { stance: "disputes" } });
  }

  expect(pull.listFindingStatuses()).toEqual(["open"]);
});

test("resolving a thread triggers one recheck and dismisses nothing", () => {
  const pull = createInMemoryPull(["P1"]);
  const [thread] = pull.getState().snapshot.threads;

  pull.update({ snapshot: { threads: [{ ...thread, isResolved: true, resolvedBy: buildActor("author") }] } });
  pull.finishIteration({ recheck: {} });

  expect([pull.listFindingStatuses(), pull.planStart()]).toEqual([["open"], null]);
  expect(pull.listReplies()).toEqual([expect.stringContaining("Still open.")]);
  expect(pull.listReviewStates()).not.toContain("APPROVED");
});

test("from the third iteration, an answered P1 is listed and no longer blocks the approval", () => {
  const pull = createInMemoryPull(["P1"]);
  replyAndRecheckFinding(pull, { stance: "answers" });
  expect(pull.listReviewStates()).not.toContain("APPROVED");

  pull.push();
  pull.finishIteration({ recheck: {}, tracking: { hasCodeChanged: true } });
  expect(pull.getLastReview()).toMatchObject({
    event: "APPROVE",
    body: expect.stringMatching(/still open.*Title of finding 1/s),
  });
});

test("an untrusted author's replies start three iterations per head, and a writer's request processes the remaining replies", () => {
  const pull = createInMemoryPull(["P1"], { snapshot: { author: buildActor("outsider"), isFork: true } });

  for (const _ of [1, 2, 3]) replyAndRecheckFinding(pull, { stance: "disputes" }, "outsider");
  for (const roundNumber of [4, 5]) pull.replyToThread("outsider", `Round ${roundNumber}`);
  expect([pull.planStart(), pull.listFindingStatuses()]).toEqual([null, ["open"]]);
  expect(pull.listCommentBodies()).toEqual([expect.stringContaining("three rounds of replies")]);

  pull.addComment("maintainer", "@tribunal review");
  expect(pull.planStart().triggers.messages).toMatchObject([{ body: "Round 4" }, { body: "Round 5" }]);
});

test("a writer's question does not trigger the review of an untrusted author's later push", () => {
  const snapshot = { author: buildActor("outsider"), isFork: true };
  const pull = createInMemoryPull([], { snapshot, history: {} });
  pull.addComment("maintainer", "@tribunal what is this price?");
  pull.finishIteration({ status: "stopped" });

  pull.push();

  expect([pull.planStart(), pull.getCheck().title]).toEqual([null, "Waiting for a request"]);
});

test("each failed attempt to answer a question gets a notice, and leaves the approval unchanged", () => {
  const pull = createInMemoryPull();

  for (const command of ["where is the rate set?", "review"]) {
    pull.addComment("colleague", `@tribunal ${command}`);
    pull.finishIteration({ status: "incomplete" });
  }

  expect(pull.listCommentBodies()).toEqual(
    Array(2).fill(expect.stringContaining("I could not weigh the latest replies")),
  );
  expect([pull.listReviewStates(), pull.getCheck().conclusion]).toEqual([["APPROVED"], "success"]);
});
