import type { Tx } from "#/db/database.ts";
import { indexFindings } from "#/db/queries/finding-index.ts";
import { updatePull } from "#/db/queries/pulls.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import type { PullEvaluation } from "#/lib/domain/desired-state/evaluation.ts";
import { UNFIXED_STATUSES } from "#/lib/domain/findings/finding.ts";
import { hasMergeConsent } from "#/lib/domain/merge/conditions.ts";
import { listAttentionTexts } from "#/lib/domain/pull/attention.ts";
import { listFailedChecks } from "#/lib/domain/pull/ci-failures.ts";
import { listUnprocessedComments } from "#/lib/domain/pull/parsed-comments.ts";
import { getHeadObservation, isAutoReviewable, type PullState } from "#/lib/domain/pull/pull-state.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";
import { isRespondEnabled } from "#/lib/domain/respond/ownership.ts";
import { findHeadRespondResult } from "#/lib/domain/respond/pending-feedback.ts";
import { listRespondResults } from "#/lib/domain/respond/responses.ts";

/** Stores the columns of `pullState.pull` that list queries, the sweep and the next sync read instead of GitHub. */
export async function recordPull(
  tx: Tx,
  pullState: PullState,
  { reviewStatus, merge, attentionReasons }: PullEvaluation,
  check: CheckContent | null,
): Promise<void> {
  const { title, author, state, isDraft, head, headRef, base, baseRef, updatedAt, queueEntry } =
    pullState.snapshot;
  const isHeadPushedByApp = findHeadRespondResult(pullState, listRespondResults(pullState)) !== undefined;
  // The summary lists the failure until a later run passes.
  const isCiFailureVisible = listFailedChecks(pullState.snapshot).length > 0;
  await updatePull(tx, pullState.pull.id, {
    title: await maskStrings(title),
    author: author.login,
    authorId: author.id,
    state,
    isDraft,
    head,
    headRef: await maskStrings(headRef),
    base,
    baseRef,
    updatedAt,
    isAutoReviewable: isAutoReviewable(pullState),
    verdict: reviewStatus?.verdict ?? null,
    decision: reviewStatus?.decision ?? null,
    isMergedUnfixed:
      state === "merged" &&
      pullState.history.findings.some(({ status }) => UNFIXED_STATUSES.includes(status)),
    attentionReasons: listAttentionTexts(attentionReasons),
    check,
    ...getHeadObservation(pullState),
    ...(state === "open" && { mergeConditions: merge.conditions ?? merge.unrequestedConditions ?? null }),
    isAwaitingCi:
      state === "open" &&
      (hasMergeConsent(merge.conditions ?? []) ||
        queueEntry !== null ||
        isHeadPushedByApp ||
        isCiFailureVisible),
    ...(!isRespondEnabled(pullState) && {
      skippedCommentKeys: listUnprocessedComments(pullState).map(({ key }) => key),
    }),
    syncedAt: pullState.now,
    isAggregated: false,
  });
  if (pullState.history.findings.length > 0) await indexFindings(tx, [pullState.pull.id]);
}
