import { findEffect } from "#/lib/domain/desired-state/desired-write.ts";
import { parseMarker } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { GitHubReview, PullComment } from "#/lib/domain/pull/snapshot.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";

export type MarkedPost<Post> = Post & { key: string; noncePrefix: string };

/**
 * The App's posts that have no sent effect: the database was restored or replaced after they were sent. `inThreadOf` is
 * the id of the first comment in a reply's thread, or null for a top-level comment.
 */
export type UnrecordedPosts = {
  /**
   * The prefix of the nonce in their markers. It differs from `pull.nonce` if the `pull` row is newer than they are.
   */
  noncePrefix: string;
  reviews: MarkedPost<GitHubReview>[];
  comments: MarkedPost<PullComment & { inThreadOf: number | null }>[];
};

/** Returns the App's posts that have no sent effect, or null if there are none. */
export function findUnrecordedPosts(pullState: PullState): UnrecordedPosts | null {
  const { snapshot, history, pull } = pullState;
  const recordedIds = getRecordedPostIds(history);
  // A restore loses the newest rows only, so an unrecorded review before a recorded one is stale.
  const firstIndex = snapshot.reviews.findLastIndex(({ id }) => recordedIds.has(id)) + 1;
  const reviews = filterMarkedPosts(
    snapshot.reviews.slice(firstIndex).filter(({ state }) => state !== "PENDING"),
  );
  const comments = filterMarkedPosts(
    [
      ...snapshot.comments.map((comment) => ({ ...comment, inThreadOf: null })),
      ...snapshot.threads.flatMap(({ comments: [firstComment, ...replies] }) =>
        replies.map((reply) => ({ ...reply, inThreadOf: firstComment?.id ?? null })),
      ),
    ].filter((comment) => isUneditedAppPost(comment, pullState)),
  );

  const latestPost = recordedIds.size === 0 ? (reviews.at(-1) ?? comments.at(-1)) : undefined;
  const noncePrefix = latestPost?.noncePrefix ?? pull.nonce.slice(0, 8);
  const isUnrecorded = (post: MarkedPost<PullComment>): boolean =>
    post.noncePrefix === noncePrefix &&
    !recordedIds.has(post.id) &&
    findEffect(history, post.key)?.status !== "sent";
  const posts = {
    noncePrefix,
    reviews: reviews.filter(isUnrecorded),
    comments: comments.filter(isUnrecorded),
  };
  return posts.reviews.length + posts.comments.length > 0 ? posts : null;
}

/** The GitHub ids of the reviews and comments that have a sent effect. */
export function getRecordedPostIds({ effects }: PullHistory): Set<number | null> {
  return new Set(
    effects
      .filter(
        ({ status, write }) => status === "sent" && (write.kind === "review" || write.kind === "comment"),
      )
      .map(({ githubId }) => githubId),
  );
}

/** A writer can edit the App's comments, and `author` is then that writer. */
export function isUneditedAppPost({ isAuthoredByApp, author }: PullComment, { appSlug }: PullState): boolean {
  return isAuthoredByApp && author.login === `${appSlug}[bot]`;
}

function filterMarkedPosts<Post extends PullComment>(posts: Post[]): MarkedPost<Post>[] {
  return posts.flatMap((post) => {
    const marker = parseMarker(post);
    return marker ? { ...post, ...marker } : [];
  });
}
