import { addMarker, SUMMARY_KEY } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";
import { computeResponseWrites } from "#/lib/domain/respond/response-writes.ts";
import { isSummaryOverwritten } from "#/lib/domain/restore/summary.ts";
import { computeCheckCancellations, computeCheckWrites, computeMergeGroupCheckWrites } from "./check.ts";
import type { SiblingPull } from "./commit-check.ts";
import {
  computeClearRequestWrites,
  computeCommentWrites,
  computeReactionWrites,
  computeThreadResolutionWrites,
} from "./conversation.ts";
import type { DesiredWrite } from "./desired-write.ts";
import {
  computeApprovalDismissals,
  computeChangeRequestDismissals,
  computeDraftDiscards,
} from "./dismissals.ts";
import type { PullEvaluation } from "./evaluation.ts";
import { renderSummaryComment } from "./summary.ts";

/**
 * Returns the desired writes for `pullState` in send order. Writes that revoke an approval or a passing check come
 * first and writes that grant one come last, so a partial failure is safe. A merge comes early, before the snapshot
 * becomes stale.
 */
export function computeDesiredWrites(
  pullState: PullState,
  evaluation: PullEvaluation,
  ownCheck: CheckContent | null,
  siblings: SiblingPull[],
): DesiredWrite[] {
  const { snapshot, policy, pull } = pullState;
  const { reviewStatus, review, merge } = evaluation;
  if (snapshot.state !== "open") return computeCheckWrites(pullState, null, siblings);
  const approvalDismissals = computeApprovalDismissals(pullState, reviewStatus);
  // Reviews and checks that were posted in another mode must still be revoked when they become outdated.
  if (policy.mode === "observe")
    return [
      ...approvalDismissals,
      ...merge.writes,
      ...computeChangeRequestDismissals(pullState, reviewStatus),
      ...computeCheckCancellations(pullState, ownCheck),
    ];

  const checkWrites = [
    ...computeCheckWrites(pullState, ownCheck, siblings),
    ...computeMergeGroupCheckWrites(pullState, evaluation, ownCheck),
  ];
  const isCheckPassing =
    snapshot.ownCheck?.conclusion === "success" || snapshot.ownCheck?.conclusion === "skipped";
  const shouldSendChecksFirst = isCheckPassing && ownCheck?.conclusion !== "success";
  const isWithheld = review?.blockedStatus === "held" || review?.blockedStatus === "rejected";
  const summary = ownCheck && renderSummaryComment(pullState, evaluation, ownCheck);
  return [
    ...approvalDismissals,
    ...merge.writes,
    ...(shouldSendChecksFirst ? checkWrites : []),
    ...computeDraftDiscards(pullState),
    ...computeReactionWrites(pullState),
    ...(review ? [review] : []),
    ...(isWithheld ? [] : computeChangeRequestDismissals(pullState, reviewStatus)),
    ...(isWithheld || !reviewStatus ? [] : computeThreadResolutionWrites(pullState)),
    ...computeResponseWrites(pullState),
    ...computeCommentWrites(pullState),
    ...computeClearRequestWrites(pullState),
    ...(summary
      ? [
          {
            key: SUMMARY_KEY,
            isOverwritten: isSummaryOverwritten(pullState),
            write: { kind: "summary", body: addMarker(pull.nonce, SUMMARY_KEY, summary) },
          } as const,
        ]
      : []),
    ...(shouldSendChecksFirst ? [] : checkWrites),
  ];
}
