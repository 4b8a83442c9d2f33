import { expect, test } from "vitest";
import { parseCommentActions } from "#/lib/domain/pull/comment-actions.ts";
import {
  buildActor,
  buildComment,
  buildFinding,
  buildIteration,
  buildPullState,
} from "#/test/support/pull-state.ts";

/** Returns the actions that one comment produces on a pull request by `author` with the open finding F-1. */
function parseComment(login, body, { severity = "P1", author = "author" } = {}) {
  return parseCommentActions(
    buildPullState({
      snapshot: { author: buildActor(author), comments: [buildComment(login, body)] },
      history: { iterations: [buildIteration()], findings: [buildFinding({ severity })] },
    }),
  );
}

test.for([
  ["no reason", "F-1", "needs a reason"],
  ["no finding", "it is fine", "Which finding?"],
  ["an unknown finding", "F-9 it is fine", "no finding F-9"],
])("`dismiss` with %s is answered and dismisses nothing", ([, commandArguments, response]) => {
  expect(parseComment("author", `@tribunal dismiss ${commandArguments}`)).toMatchObject([
    { kind: "inquiry", response: expect.stringContaining(response) },
  ]);
});

const DISMISS_ACTION = { kind: "dismiss", findings: [1], reason: "the id is a number" };

test.for([
  [
    "its author",
    "author",
    "author",
    { kind: "inquiry", response: expect.stringContaining("takes admin rights") },
  ],
  ["its author who is an admin", "maintainer", "maintainer", DISMISS_ACTION],
  ["another writer", "colleague", "author", DISMISS_ACTION],
  ["a triager", "triager", "author", { kind: "refused", response: expect.stringContaining("write access") }],
])("`dismiss` of a pull request's P0 checks the permission of %s", ([, login, author, expectedAction]) => {
  const actions = parseComment(login, "@tribunal dismiss F-1 the id is a number", { severity: "P0", author });
  expect(actions).toMatchObject([expectedAction]);
});
