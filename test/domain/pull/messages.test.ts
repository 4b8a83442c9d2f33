import { expect, test } from "vitest";
import { computeCommentWrites } from "#/lib/domain/desired-state/conversation.ts";
import { parseCommentActions } from "#/lib/domain/pull/comment-actions.ts";
import { planIteration } from "#/lib/domain/pull/plan-iteration.ts";
import { APP_LOGIN, buildFindingThread } from "#/test/support/pull-conversation.ts";
import {
  buildActor,
  buildComment,
  buildFinding,
  buildIteration,
  buildPullState,
  HEAD,
  PREVIOUS_HEAD,
} from "#/test/support/pull-state.ts";

/** Builds a state with `replies` in the thread of F-1, after `replyIterationCount` non-writer reply iterations. */
function buildReplyState({
  replies = [],
  comments = [],
  author = "author",
  replyIterationCount = 0,
  replyHead = HEAD,
}) {
  const replyIterations = Array.from({ length: replyIterationCount }, (_, index) => {
    const messages = [{ key: `reply:${index}`, fromWriter: false }];
    return buildIteration({ head: replyHead, triggers: { trigger: "reply", requests: [], messages } });
  });
  return buildPullState({
    policy: { trusted_bots: ["assistant"] },
    snapshot: { author: buildActor(author), comments, threads: [buildFindingThread(replies)] },
    history: { iterations: [...replyIterations, buildIteration()], findings: [buildFinding()] },
  });
}

const UNTRUSTED_AUTHOR_OPTIONS = { author: "outsider", replies: [["outsider", "I disagree."]] };
const TRUSTED_BOT_OPTIONS = { replies: [["assistant[bot]", "@tribunal What do you mean?"]] };
const AUTHOR_BOT_OPTIONS = {
  author: "agent[bot]",
  replies: [["agent[bot]", "@tribunal dismiss It is handled upstream."]],
};

test.for([
  ["a bot's reply on its own pull request", AUTHOR_BOT_OPTIONS],
  ["a trusted bot's first reply", TRUSTED_BOT_OPTIONS],
  ["a trusted bot's third reply", { ...TRUSTED_BOT_OPTIONS, replyIterationCount: 2 }],
  ["an untrusted author's third reply", { ...UNTRUSTED_AUTHOR_OPTIONS, replyIterationCount: 2 }],
  [
    "an untrusted author's fourth reply, at a new head",
    { ...UNTRUSTED_AUTHOR_OPTIONS, replyIterationCount: 3, replyHead: PREVIOUS_HEAD },
  ],
  ["a writer's reply after the limit", { replies: [["colleague", "Why?"]], replyIterationCount: 3 }],
])("%s starts an iteration", ([, options]) => {
  expect(planIteration(buildReplyState(options)).start?.triggers).toMatchObject({
    trigger: "reply",
    messages: [{ body: options.replies[0][1], finding: 1 }],
  });
});

test.for([
  ["a trusted bot", TRUSTED_BOT_OPTIONS],
  ["a bot on its own pull request", AUTHOR_BOT_OPTIONS],
  ["an untrusted author", UNTRUSTED_AUTHOR_OPTIONS],
])("later replies at one head by %s get one notice and start no fourth iteration", ([, options]) => {
  const replies = [...options.replies, ...options.replies];
  const pullState = buildReplyState({ ...options, replies, replyIterationCount: 3 });
  expect(planIteration(pullState).start).toBeNull();
  expect(computeCommentWrites(pullState)).toMatchObject([
    { write: { body: expect.stringContaining("three rounds of replies") } },
  ]);
});

test.for([
  ["an untrusted bot's question", { replies: [["echo[bot]", "@tribunal What do you mean?"]] }],
  [
    "a bot's command on its own pull request",
    { author: "agent[bot]", comments: [buildComment("agent[bot]", "@tribunal resolve")] },
  ],
  ["an untrusted bot's command", { comments: [buildComment("echo[bot]", "@tribunal full review")] }],
  [
    "the App's reply that quotes a command",
    { replies: [[APP_LOGIN, "You could say /tribunal full review"]] },
  ],
  ["the App's reply that starts with a command", { replies: [[APP_LOGIN, "/tribunal full review"]] }],
])("%s causes no action, iteration or comment", ([, options]) => {
  const pullState = buildReplyState(options);
  expect(parseCommentActions(pullState)).toEqual([]);
  expect(planIteration(pullState).start).toBeNull();
  expect(computeCommentWrites(pullState)).toEqual([]);
});
