import { expect, test } from "vitest";
import { createInMemoryPull } from "./in-memory-pull.ts";

test.for([
  ["help", "| `full review` |"],
  ["config", "skip_reviewers"],
  ["review", "nothing is new"],
  ["reveiw", "Did you mean `@tribunal review`?"],
  ["merge", "not a command"],
  ["dismiss F-1 is this really a bug?", "reads as a question"],
  ["fix F-1 F-9", "no open finding F-9"],
])("`%s` gets one reaction and one reply, and changes nothing", ([command, response]) => {
  const pull = createInMemoryPull(["P1"], { policy: { fix_on_request: true } });

  pull.addComment("colleague", `@tribunal ${command}`);
  pull.sync();

  expect(pull.listCommentBodies()).toEqual([expect.stringContaining(response)]);
  expect(pull.listWrites("react")).toHaveLength(1);
  expect([pull.planStart(), pull.listFindingStatuses()]).toEqual([null, ["open"]]);
});

test("`fix` without an open finding replies that there is nothing to fix", () => {
  const pull = createInMemoryPull([], { policy: { fix_on_request: true } });
  pull.addComment("author", "@tribunal fix");
  expect([pull.listCommentBodies(), pull.planStart()]).toEqual([
    [expect.stringContaining("nothing to fix")],
    null,
  ]);
});

test("a finding that is dismissed after the `fix` command is not fixed", () => {
  const pull = createInMemoryPull(["P1"], { policy: { fix_on_request: true } });
  pull.addComment("author", "@tribunal fix F-1");
  expect(pull.planStart().triggers.asks).toHaveLength(1);

  pull.addComment("colleague", "@tribunal dismiss F-1 it is intended");
  expect(pull.planStart()).toBeNull();
});

test("a command in a quote or a code span gets no reaction and no reply", () => {
  const pull = createInMemoryPull();
  pull.addComment("author", "> @tribunal full review\n\nThat, or `@tribunal pause`?");
  expect([pull.listWrites("react"), pull.listCommentBodies(), pull.planStart()]).toEqual([[], [], null]);
});

test("a finding number in the reason of a dismissal is not dismissed", () => {
  const pull = createInMemoryPull(["P1", "P1"]);

  pull.addComment("colleague", "@tribunal dismiss F-1 on purpose, F-2 likewise");

  expect([pull.listFindingStatuses(), pull.planStart()]).toEqual([["dismissed", "open"], null]);
  expect(pull.listCommentBodies()).toEqual([expect.stringContaining("F-2 stays open")]);
  expect(pull.getSummary()).toContain("dismissed by `colleague`, “on purpose, F-2 likewise”");
});

test("dismissing a P0 in its thread requires admin rights for the author, but not for another writer", () => {
  const pull = createInMemoryPull(["P0"]);

  pull.replyToThread("author", "@tribunal dismiss the id is a number");
  expect(pull.listWrites("comment")).toMatchObject([
    { inThreadOf: 101, body: expect.stringContaining("takes admin rights") },
  ]);
  expect(pull.listReviewStates()).toEqual(["CHANGES_REQUESTED"]);

  pull.replyToThread("colleague", "@tribunal dismiss the id is a number");
  expect(pull.listReviewStates()).toEqual(["DISMISSED", "APPROVED"]);
  expect(pull.listReplies()).toEqual(["**Dismissed** by `colleague`: the id is a number"]);
  expect(pull.listWrites("resolve-thread")).toMatchObject([{ resolved: true }]);
});

test("a user without write access gets one rejection, and the commands stay rejected after access is granted", () => {
  const pull = createInMemoryPull(["P1"]);
  for (const text of ["full review", "dismiss F-1 it is fine", "what does this do?"])
    pull.addComment("triager", `@tribunal ${text}`);
  pull.replyToThread("outsider", "This is fine.");

  pull.update({ permissions: new Map([...pull.getState().permissions, ["triager", "write"]]) });

  expect(pull.listCommentBodies()).toEqual([expect.stringContaining("Only people with write access")]);
  expect([pull.planStart(), pull.listFindingStatuses()]).toEqual([null, ["open"]]);
});

test("`full review` starts a full iteration, which posts no duplicate approval", () => {
  const pull = createInMemoryPull();
  pull.addComment("author", "@tribunal full review");
  expect(pull.planStart().triggers.full).toBe(true);

  pull.finishIteration();
  expect(pull.listReviewStates()).toEqual(["APPROVED"]);
});

test("a reply that ends with `review` is processed as a reply, in one iteration", () => {
  const pull = createInMemoryPull(["P1"]);
  pull.replyToThread("author", "It is intended.\n\n@tribunal review");
  expect(pull.planStart().triggers.messages).toMatchObject([{ finding: 1 }]);

  pull.finishIteration({ recheck: { stance: "disputes", status: "withdrawn" } });
  expect([pull.listReplies(), pull.planStart()]).toEqual([[expect.stringContaining("Withdrawn.")], null]);
});

test("questions during a pause get one notice, and are answered after a resume", () => {
  const pull = createInMemoryPull();
  for (const command of ["pause", "where is the rate set?", "are you there?"])
    pull.addComment("author", `@tribunal ${command}`);
  expect([pull.listCommentBodies(), pull.planStart()]).toEqual([
    [expect.stringContaining("I am paused")],
    null,
  ]);

  pull.addComment("author", "@tribunal unpause");
  const [{ key }] = pull.planStart().triggers.messages;
  pull.finishIteration({ outcome: { answers: [{ key, answer: "In `rates.ts`." }] } });
  expect(pull.listCommentBodies().at(-1)).toContain("In `rates.ts`.");
});
