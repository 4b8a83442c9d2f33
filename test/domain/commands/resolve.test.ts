import { expect, test } from "vitest";
import { parseCommands } from "#/lib/domain/commands/parse.ts";
import { parseCommentActions } from "#/lib/domain/pull/comment-actions.ts";
import { buildFindingThread } from "#/test/support/pull-conversation.ts";
import { buildComment, buildFinding, buildIteration, buildPullState } from "#/test/support/pull-state.ts";

const findings = ["P1", "P0", "P2"].map((severity, index) =>
  buildFinding({ id: index + 1, number: index + 1, severity }),
);
const parseActions = (snapshot) =>
  parseCommentActions(buildPullState({ snapshot, history: { iterations: [buildIteration()], findings } }));
const P0_NOTICE = expect.stringContaining("dismiss F-2 REASON");

test.each([
  ["resolve", { kind: "dismiss", findings: [1, 3], response: P0_NOTICE }],
  ["resolve all comments, please", { kind: "dismiss", findings: [1, 3] }],
  ["resolve: not relevant here", { kind: "dismiss", findings: [1, 3], reason: "not relevant here" }],
  ["resolve F-3", { kind: "dismiss", findings: [3], reason: null }],
  ["resolve F-2", { kind: "inquiry", response: P0_NOTICE }],
  ["resolve F-2: checked upstream", { kind: "dismiss", findings: [2], reason: "checked upstream" }],
])("a writer's %j results in %j", (command, expected) => {
  expect(parseActions({ comments: [buildComment("colleague", `@tribunal ${command}`)] })).toMatchObject([
    expected,
  ]);
});

test("`resolve` in a thread dismisses only its finding, and only for a writer", () => {
  const parseReply = (login) =>
    parseActions({ threads: [buildFindingThread([[login, "@tribunal resolve"]])] });
  expect(parseReply("colleague")).toMatchObject([{ kind: "dismiss", findings: [1] }]);
  expect(parseReply("triager")).toMatchObject([{ kind: "refused" }]);
});

test.each([
  "resolve the conflict",
  "resolve F-2 with a lock",
  "can you resolve this?",
  "resolve()",
  "resolve F-1?",
])("%j is a question", (text) => {
  expect(parseCommands(`@tribunal ${text}`, "tribunal")).toEqual([{ name: "question" }]);
});
