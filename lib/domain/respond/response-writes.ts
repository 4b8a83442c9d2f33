import { type DesiredWrite, findEffect } from "#/lib/domain/desired-state/desired-write.ts";
import { formatCodeBlock } from "#/lib/domain/markdown/markdown.ts";
import type { AttentionReason } from "#/lib/domain/pull/attention.ts";
import { listFailedChecks } from "#/lib/domain/pull/ci-failures.ts";
import { addMarker } from "#/lib/domain/pull/markers.ts";
import { findActivePause, type PullState } from "#/lib/domain/pull/pull-state.ts";
import type { ReviewWrite } from "#/lib/domain/pull/write.ts";
import { findHeadRespondResult, isCiFix } from "./pending-feedback.ts";
import { getFeedbackResult, renderFeedbackReply, renderResponseSummary } from "./reply-text.ts";
import {
  areRepliesDelivered,
  buildResponseEffectKeys,
  listRespondResults,
  type RespondResult,
} from "./responses.ts";

/**
 * Returns only the next write of each response in `pullState`, because each step depends on the previous result: create
 * the commits, move the branch, reply.
 */
export function computeResponseWrites(pullState: PullState): DesiredWrite[] {
  return listRespondResults(pullState)
    .filter((respondResult) => !areRepliesDelivered(respondResult, pullState))
    .flatMap((respondResult) =>
      respondResult.pushStatus.kind === "pending"
        ? computeNextPushWrites(respondResult, pullState)
        : computeReplyWrites(respondResult, pullState),
    );
}

function computeNextPushWrites(
  { iteration }: RespondResult,
  { history, snapshot, policy }: PullState,
): DesiredWrite[] {
  if (findActivePause(history)) return [];
  const effectKeys = buildResponseEffectKeys(iteration);
  const commitsEffect = findEffect(history, effectKeys.commits);
  const sha = commitsEffect?.status === "sent" ? commitsEffect.shas?.at(-1) : undefined;
  if (sha)
    return [
      {
        key: effectKeys.push,
        write: { kind: "move-branch", branch: snapshot.headRef, from: iteration.head, sha },
      },
    ];
  // Removing `fixes` from the policy's `hold` does not approve a fix that was held under it.
  const requiresApproval = [policy, iteration.policy].some(({ hold }) => hold.includes("fixes"));
  const isHeld = commitsEffect?.status === "held" || (requiresApproval && !commitsEffect?.releasedBy);
  return [
    {
      key: effectKeys.commits,
      isHeld,
      write: { kind: "create-commits", parent: iteration.head, commits: iteration.commits },
    },
  ];
}

function computeReplyWrites(
  respondResult: RespondResult,
  { snapshot, pull, history }: PullState,
): DesiredWrite[] {
  const { iteration, pushStatus } = respondResult;
  const effectKeys = buildResponseEffectKeys(iteration);
  // GitHub does not report which thread or line it rejected, so the retry moves all replies to the body.
  const isBodyOnly = findEffect(history, effectKeys.replies)?.status === "refused";
  const key = isBodyOnly ? effectKeys.plainReplies : effectKeys.replies;
  const replyItems = respondResult.itemResults.filter(
    (resultItem) => getFeedbackResult(resultItem, pushStatus) !== "ignored",
  );
  const threadItems = replyItems.filter(
    ({ feedbackItem }) => !isBodyOnly && snapshot.threads.some(({ id }) => id === feedbackItem.threadId),
  );

  const shouldIncludeSuggestions = !isBodyOnly && iteration.head === snapshot.head;
  const suggestionsByDiff = new Map(
    replyItems.map(({ answer }) => [answer?.offer?.diff, answer?.offer?.suggestions ?? []]),
  );
  const write: ReviewWrite = {
    kind: "review",
    head: snapshot.head,
    event: "COMMENT",
    body: addMarker(
      pull.nonce,
      key,
      renderResponseSummary(
        respondResult,
        replyItems.filter((resultItem) => !threadItems.includes(resultItem)),
        shouldIncludeSuggestions,
      ),
    ),
    comments: shouldIncludeSuggestions
      ? [...suggestionsByDiff.values()]
          .flat()
          .map(({ anchor, code }) => ({ anchor, body: formatCodeBlock(code, "suggestion") }))
      : [],
    replies: threadItems.map((resultItem) => ({
      threadId: resultItem.feedbackItem.threadId ?? "",
      body: renderFeedbackReply(resultItem, respondResult, shouldIncludeSuggestions),
    })),
  };
  return [{ key, write }];
}

/** Whether a feedback item failed at the head of `pullState`, and no writer has approved the pull request since. */
export function hasFailedFeedback(pullState: PullState): boolean {
  const { snapshot, history, appSlug } = pullState;
  const respondResults = listRespondResults(pullState);
  const approval = history.acts.findLast(
    ({ kind, actor }) => kind === "approve" && actor !== `${appSlug}[bot]`,
  );
  return respondResults
    .filter(
      (respondResult) =>
        respondResult === findHeadRespondResult(pullState, respondResults) ||
        respondResult.iteration.head === snapshot.head,
    )
    .filter(({ iteration: { endedAt } }) => !(approval && endedAt && approval.createdAt > endedAt))
    .some(
      ({ itemResults, pushStatus }) =>
        pushStatus.kind !== "pending" &&
        itemResults.some((resultItem) => getFeedbackResult(resultItem, pushStatus) === "failed"),
    );
}

export function listResponseEscalationReasons(pullState: PullState): AttentionReason[] {
  const headRespondResult = findHeadRespondResult(pullState, listRespondResults(pullState));
  const isCiStillFailing =
    headRespondResult && isCiFix(headRespondResult) && listFailedChecks(pullState.snapshot).length > 0;
  return [
    ...(hasFailedFeedback(pullState)
      ? [
          {
            code: "feedback_failed" as const,
            text: "Tribunal could not do all that it was asked. Its replies say why.",
          },
        ]
      : []),
    ...(isCiStillFailing
      ? [{ code: "repair_failed" as const, text: "CI still fails after Tribunal's one repair." }]
      : []),
  ];
}
