import { isActorListed, type PullState } from "#/lib/domain/pull/pull-state.ts";
import type { GitHubReview, PullComment } from "#/lib/domain/pull/snapshot.ts";
import type { MergeInputs } from "./inputs.ts";

/**
 * The unresolved threads with a comment from a reviewer: anyone but the author, Tribunal and untrusted bots. A
 * comment is ignored if another user has replied and its author has a later approval in `latestReviews`. An approval
 * with no reply before it can be conditional on the thread.
 */
export function listUnresolvedThreads(
  { snapshot, policy }: Pick<PullState, "snapshot" | "policy">,
  latestReviews: GitHubReview[],
): MergeInputs["unresolvedThreads"] {
  const isFromReviewer = ({ author, isAuthoredByApp }: PullComment): boolean =>
    !isAuthoredByApp &&
    author.login !== snapshot.author.login &&
    (!author.isBot || isActorListed(policy.trusted_bots, author));
  const isSupersededByApproval = (comment: PullComment, laterComments: PullComment[]): boolean => {
    const reply = laterComments.find(({ author }) => author.login !== comment.author.login);
    return latestReviews.some(
      ({ id, state, author, createdAt }) =>
        state === "APPROVED" &&
        author.login === comment.author.login &&
        id !== comment.reviewId &&
        reply !== undefined &&
        createdAt >= reply.createdAt,
    );
  };
  return snapshot.threads
    .filter(({ isResolved }) => !isResolved)
    .flatMap(({ path, comments }) => {
      const comment = comments.find(
        (candidate, index) =>
          isFromReviewer(candidate) && !isSupersededByApproval(candidate, comments.slice(index + 1)),
      );
      return comment ? { path, reviewer: comment.author.login } : [];
    });
}
