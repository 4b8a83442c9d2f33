import { buildEffect, buildThread } from "#/test/support/pull-conversation.ts";
import { buildIteration, buildPullState, HEAD, type PullStateOptions } from "#/test/support/pull-state.ts";

export const FEEDBACK_BODY = "The rate is wrong.";

/** Builds a reviewed pull request on one of the App's own branches, with `respond: true`. */
export function buildOwnPullState({ policy, snapshot, history, ...options }: PullStateOptions = {}) {
  return buildPullState({
    policy: { respond: true, ...policy },
    snapshot: { headRef: "claude/tax", threads: [buildThread([["colleague", FEEDBACK_BODY]])], ...snapshot },
    history: { iterations: [buildIteration({ head: snapshot?.head ?? HEAD })], ...history },
    ...options,
  });
}

/** Builds the history of respond iteration 2, which wrote one commit for the comment in the default thread. */
export function buildResponseHistory({ kind = "comment", ...fields } = {}) {
  const key = "reply:101";
  const feedbackItem = {
    key,
    kind,
    author: "colleague",
    body: FEEDBACK_BODY,
    url: "http://github.test/acme/shop/pull/1#issuecomment-101",
    location: null,
    threadId: "T_1",
  };
  const iteration = buildIteration({
    id: 2,
    number: 2,
    kind: "respond",
    triggers: { trigger: "feedback", full: false, requests: [], messages: [], asks: [feedbackItem] },
    commits: [{ message: "Raise the rate", patches: [] }],
    ...fields,
  });
  return {
    respondIterations: [iteration],
    feedback: [{ iterationId: 2, key, action: "FIX", reply: "Raised.", commitIndex: 0 }],
  };
}

/** Builds the effects of iteration 2 after it pushed `sha` and replied. */
export function buildPushEffects(sha: string) {
  return [buildEffect("commits:2", { shas: [sha] }), buildEffect("push:2"), buildEffect("replies:2")];
}
