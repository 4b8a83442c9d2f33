import { expect, test } from "vitest";
import { parseCommentActions } from "#/lib/domain/pull/comment-actions.ts";
import { addMarker } from "#/lib/domain/pull/markers.ts";
import { listPendingFeedback } from "#/lib/domain/respond/pending-feedback.ts";
import { renderResponseSummary } from "#/lib/domain/respond/reply-text.ts";
import { findAnsweredKeys } from "#/lib/domain/restore/answered-keys.ts";
import { readPostedEvent } from "#/lib/domain/restore/read-review.ts";
import { findUnrecordedPosts } from "#/lib/domain/restore/unrecorded-posts.ts";
import { buildOwnPullState } from "#/test/domain/respond/fixtures.ts";
import { APP_LOGIN, buildFindingThread, buildNumberedComment } from "#/test/support/pull-conversation.ts";
import {
  buildAct,
  buildFinding,
  buildIteration,
  buildPullState,
  buildReview,
  NONCE,
} from "#/test/support/pull-state.ts";

function buildMarkedReview(id, login, key, body = "") {
  return buildReview(login, {
    ...buildNumberedComment(id, login, addMarker(NONCE, key, body)),
    state: "COMMENTED",
  });
}

test.for([
  ["the App's review causes its import", APP_LOGIN, [1, 2]],
  ["another user's review is ignored", "author", [1]],
])("a marker in %s", ([, login, expectedIds]) => {
  const reviews = [
    buildMarkedReview(1, APP_LOGIN, "review:1:0:REQUEST_CHANGES"),
    buildMarkedReview(2, login, "review:2:1:APPROVE"),
  ];
  const posts = findUnrecordedPosts(buildPullState({ snapshot: { reviews } }));
  expect(posts.reviews.map(({ id }) => id)).toEqual(expectedIds);
});

test.for([
  ["the App's reply is an event", APP_LOGIN, "fixed"],
  ["another user's reply is not an event", "author", undefined],
])("the label of a fixed finding in %s", ([, login, expectedKind]) => {
  const thread = buildFindingThread([[login, "✅ **Fixed.**"]]);
  thread.comments[1].reviewId = 2;
  const review = buildMarkedReview(2, login, "review:2:1:APPROVE");
  const pullState = buildPullState({ snapshot: { threads: [thread] } });
  expect(readPostedEvent(review, buildFinding({ severity: "P0" }), pullState)?.kind).toBe(expectedKind);
});

/**
 * Imports a response to the comment at `answeredUrl`, and returns the pending feedback keys of the `fix` command in
 * `commandComment`.
 */
function listFeedbackAfterImport(commandComment, answeredUrl) {
  const feedbackItem = { kind: "order", author: "colleague", url: answeredUrl, location: null, body: "" };
  const body = renderResponseSummary(
    {
      itemResults: [{ feedbackItem, answer: { action: "FIX" } }],
      pushStatus: { kind: "pushed", shas: ["abc"] },
    },
    [],
    false,
  );
  const pullState = buildOwnPullState({
    snapshot: {
      threads: [],
      comments: [commandComment],
      reviews: [buildMarkedReview(2, APP_LOGIN, "replies:2", body)],
    },
    history: { findings: [buildFinding()] },
  });
  const answeredKeys = findAnsweredKeys(pullState, findUnrecordedPosts(pullState));
  pullState.history.iterations.push(buildIteration({ status: "stopped", triggers: { answeredKeys } }));
  pullState.history.acts = parseCommentActions(pullState).map((act) => buildAct(act.actor, act));
  return listPendingFeedback(pullState).map(({ key }) => key);
}

const FIX_COMMAND = buildNumberedComment(1, "colleague", "@tribunal fix");

test.for([
  ["is not answered again if an imported response links to it", FIX_COMMAND.url, []],
  ["is answered if the imported response links to another comment", `${FIX_COMMAND.url}0`, ["fix:1:1"]],
])("a `fix` command %s", ([, answeredUrl, expectedKeys]) => {
  expect(listFeedbackAfterImport(FIX_COMMAND, answeredUrl)).toEqual(expectedKeys);
});
