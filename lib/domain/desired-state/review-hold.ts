import { isWithheld } from "#/lib/domain/findings/hold.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { ReviewStatus } from "#/lib/domain/pull/review-status.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import { findEffect } from "./desired-write.ts";

/** Whether `finding` is withheld and was open at the time of the override, which is posted immediately without it. */
export function isOmittedByOverride(finding: TrackedFinding, reviewStatus: ReviewStatus): boolean {
  return isWithheld(finding) && wasOpenAtOverride(finding, reviewStatus);
}

/**
 * Whether the review with effect key `key`, which states a decision and posts `newFindings`, needs a user's approval.
 */
export function needsHoldApproval(
  { history, policy, snapshot }: PullState,
  reviewStatus: ReviewStatus,
  key: string,
  newFindings: TrackedFinding[],
): boolean {
  const { openFindings, computedDecision, decidingOverride } = reviewStatus;
  if (openFindings.some((finding) => isWithheld(finding) && !wasOpenAtOverride(finding, reviewStatus)))
    return true;
  if (findEffect(history, key)?.releasedBy) return false;
  const isHeldByPolicy = policy.hold.includes(computedDecision);
  if (decidingOverride)
    return isHeldByPolicy && newFindings.some((finding) => !wasOpenAtOverride(finding, reviewStatus));
  const wasDecisionRejected = history.effects.some(
    ({ status, write, reviewMetadata }) =>
      status === "rejected" &&
      write.kind === "review" &&
      write.head === snapshot.head &&
      reviewMetadata?.decision === computedDecision,
  );
  return isHeldByPolicy || wasDecisionRejected;
}

function wasOpenAtOverride({ number }: TrackedFinding, { decidingOverride }: ReviewStatus): boolean {
  return decidingOverride?.detail.seen?.[number] !== undefined;
}
