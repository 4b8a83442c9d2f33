import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { type ReviewStatus, resolveReviewEvent } from "#/lib/domain/pull/review-status.ts";
import type { GitHubReview } from "#/lib/domain/pull/snapshot.ts";
import { buildDismissalKey, type DesiredWrite, listSentReviews } from "./desired-write.ts";

/** Dismisses the App's approvals that are for another head or base, or all if `reviewStatus` does not approve. */
export function computeApprovalDismissals(
  pullState: PullState,
  reviewStatus: ReviewStatus | null,
): DesiredWrite[] {
  const { snapshot, history } = pullState;
  const isApproval = reviewStatus !== null && resolveReviewEvent(reviewStatus, pullState).event === "APPROVE";
  return listAppReviews(pullState, "APPROVED").flatMap((review) => {
    const sentReview = listSentReviews(history).find(({ githubId }) => githubId === review.id);
    if (sentReview?.write.kind !== "review" || sentReview.write.head !== snapshot.head) {
      return buildDismissalWrite(review, "This approval was for an earlier commit.");
    }
    if (sentReview.reviewMetadata.baseKey !== snapshot.baseKey)
      return buildDismissalWrite(review, "This approval was for another base branch.");
    return isApproval ? [] : buildDismissalWrite(review, "This approval no longer holds.");
  });
}

/**
 * Dismisses the App's requests for changes. In `decide` mode, they persist while `reviewStatus` is null or blocking.
 */
export function computeChangeRequestDismissals(
  pullState: PullState,
  reviewStatus: ReviewStatus | null,
): DesiredWrite[] {
  const isBlocking =
    reviewStatus === null || resolveReviewEvent(reviewStatus, pullState).event === "REQUEST_CHANGES";
  if (isBlocking && pullState.policy.mode === "decide") return [];
  return listAppReviews(pullState, "CHANGES_REQUESTED").map((review) =>
    buildDismissalWrite(review, "This request for changes no longer holds."),
  );
}

/**
 * Discards the App's pending reviews in `pullState`, which a crash can leave. While one exists, GitHub rejects the
 * App's reviews and replies.
 */
export function computeDraftDiscards(pullState: PullState): DesiredWrite[] {
  return listAppReviews(pullState, "PENDING").map(({ id }) => ({
    key: `discard:${id}`,
    write: { kind: "discard-review", reviewId: id },
  }));
}

function listAppReviews({ snapshot }: PullState, state: GitHubReview["state"]): GitHubReview[] {
  return snapshot.reviews.filter((review) => review.isAuthoredByApp && review.state === state);
}

function buildDismissalWrite({ id }: GitHubReview, message: string): DesiredWrite {
  return { key: buildDismissalKey(id), write: { kind: "dismiss-review", reviewId: id, message } };
}
