import { expect, test } from "vitest";
import { parseCommentActions } from "#/lib/domain/pull/comment-actions.ts";
import { planIteration } from "#/lib/domain/pull/plan-iteration.ts";
import { computeResponseWrites } from "#/lib/domain/respond/response-writes.ts";
import { buildThread } from "#/test/support/pull-conversation.ts";
import {
  buildAct,
  buildComment,
  buildFinding,
  buildIteration,
  buildLabelEvent,
} from "#/test/support/pull-state.ts";
import { buildOwnPullState, buildResponseHistory, FEEDBACK_BODY } from "./fixtures.ts";

const buildThreadOptions = (...logins) => ({
  snapshot: { threads: [buildThread(logins.map((login) => [login, FEEDBACK_BODY]))] },
});
const buildCommentOptions = (login, body) => ({
  snapshot: { threads: [], comments: [buildComment(login, body)] },
});
const buildLabelOptions = (login, snapshot = {}) => ({
  policy: { own_labels: ["managed"] },
  snapshot: { headRef: "feature", requests: [buildLabelEvent(login, "managed")], ...snapshot },
});

test.for([
  ["a writer's inline comment", buildThreadOptions("colleague")],
  ["a writer's comment outside a thread", buildCommentOptions("colleague", FEEDBACK_BODY)],
  ["a writer's comment to the author", buildCommentOptions("colleague", `@author ${FEEDBACK_BODY}`)],
  ["a comment on a pull request that a writer labelled", buildLabelOptions("maintainer")],
])("%s starts a respond iteration", ([, options]) => {
  expect(planIteration(buildOwnPullState(options)).start?.triggers).toMatchObject({
    trigger: "feedback",
    asks: [{ author: "colleague", body: expect.stringContaining(FEEDBACK_BODY) }],
  });
});

test.for([
  ["an outsider's comment", buildThreadOptions("outsider")],
  ["a triager's comment", buildThreadOptions("triager")],
  ["the author's comment", buildThreadOptions("author")],
  ["a writer's reply to the author", buildThreadOptions("author", "colleague")],
  ["a comment to another user", buildCommentOptions("colleague", `@maintainer ${FEEDBACK_BODY}`)],
  ["a bot's comment", buildCommentOptions("linter[bot]", FEEDBACK_BODY)],
  ["a comment on another branch", { snapshot: { headRef: "feature" } }],
  [
    "a comment on a fork with an own branch name and label",
    buildLabelOptions("maintainer", { isFork: true, headRef: "claude/x" }),
  ],
  ["a comment on a pull request that a triager labelled", buildLabelOptions("triager")],
  ["a comment with `respond: false`", { policy: { respond: false } }],
  ["a comment in `observe` mode", { policy: { mode: "observe" } }],
  ["a comment in `skippedCommentKeys`", { pull: { skippedCommentKeys: ["reply:101"] } }],
])("%s starts no iteration and gets no response", ([, options]) => {
  const pullState = buildOwnPullState(options);
  expect(planIteration(pullState).start).toBeNull();
  expect(computeResponseWrites(pullState)).toEqual([]);
});

test.for([
  ["from a triager", "triager", {}, "refused", "Only people with write access"],
  ["with `respond: false`", "colleague", { respond: false }, "inquiry", "Fixes are switched off"],
  ["in `observe` mode", "colleague", { mode: "observe" }, "inquiry", "Fixes are switched off"],
])("`fix` %s requests no fix", ([, login, policy, kind, response]) => {
  const pullState = buildOwnPullState({ ...buildCommentOptions(login, "@tribunal fix"), policy });
  expect(parseCommentActions(pullState)).toMatchObject([
    { kind, response: expect.stringContaining(response) },
  ]);
  expect(planIteration(pullState).start).toBeNull();
});

test("`fix_on_request` starts a respond iteration for a `fix` command, and for no other comment", () => {
  const policy = { respond: false, fix_on_request: true };
  expect(planIteration(buildOwnPullState({ policy })).start).toBeNull();

  const history = { iterations: [buildIteration()], findings: [buildFinding()] };
  const acts = parseCommentActions(
    buildOwnPullState({ ...buildCommentOptions("colleague", "@tribunal fix"), policy, history }),
  );
  expect(acts).toMatchObject([{ kind: "fix", findings: [1] }]);
  const pullState = buildOwnPullState({
    policy,
    history: { ...history, acts: [buildAct("colleague", acts[0])] },
  });
  expect(planIteration(pullState).start.triggers.asks).toMatchObject([{ kind: "order" }]);
});

const QUEUED_HISTORY = { ...buildResponseHistory({ status: "queued" }), feedback: [] };

test("a queued respond iteration is retained while its comment is unchanged", () => {
  expect(planIteration(buildOwnPullState({ history: QUEUED_HISTORY }))).toEqual({ stop: null, start: null });
});

test.for([
  ["its comment is deleted", { snapshot: { threads: [] } }],
  ["only `fix_on_request` remains enabled", { policy: { respond: false, fix_on_request: true } }],
  ["responding is disabled", { policy: { respond: false } }],
])("a queued respond iteration is stopped and not replaced if %s", ([, options]) => {
  expect(planIteration(buildOwnPullState({ ...options, history: QUEUED_HISTORY }))).toMatchObject({
    stop: { iteration: { id: 2 } },
    start: null,
  });
});

test("a queued respond iteration is replaced if its comment is edited", () => {
  const snapshot = { threads: [buildThread([["colleague", "Never mind."]])] };
  expect(planIteration(buildOwnPullState({ snapshot, history: QUEUED_HISTORY }))).toMatchObject({
    stop: { iteration: { id: 2 } },
    start: { triggers: { asks: [{ body: "Never mind." }] } },
  });
});
