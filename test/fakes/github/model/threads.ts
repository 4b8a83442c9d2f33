import { createCommentBase } from "./comments.ts";
import type { Account, CommentAnchor, Pull, Review, ReviewComment, Thread } from "./entities.ts";
import type { GitHubState } from "./github-state.ts";

export function startThread(
  githubState: GitHubState,
  review: Review,
  anchor: CommentAnchor,
  diffHunk: string,
  body: string,
): void {
  const { pull, commit } = review;
  const thread = githubState.registerEntity<Thread>({
    kind: "PullRequestReviewThread",
    id: githubState.generateId(),
    pull,
    commit,
    anchor,
    diffHunk,
    resolvedBy: null,
    comments: [],
  });
  pull.threads.push(thread);
  addToThread(githubState, review, thread, body);
}

export function addToThread(
  githubState: GitHubState,
  review: Review,
  thread: Thread,
  body: string,
): ReviewComment {
  const comment = githubState.registerEntity<ReviewComment>({
    kind: "PullRequestReviewComment",
    ...createCommentBase(githubState, thread.pull, review.author, body),
    review,
    thread,
  });
  thread.comments.push(comment);
  return comment;
}

/** Resolves or unresolves `thread`. As on GitHub, the pull request's `updated_at` does not change. */
export function setThreadResolved(
  githubState: GitHubState,
  thread: Thread,
  isResolved: boolean,
  sender: Account,
): void {
  if (isResolved === (thread.resolvedBy !== null)) return;
  thread.resolvedBy = isResolved ? sender : null;
  githubState.onEvent({
    name: "pull_request_review_thread",
    action: isResolved ? "resolved" : "unresolved",
    thread,
    sender,
  });
}

export function listReviewComments(review: Review): ReviewComment[] {
  return review.pull.threads
    .flatMap((thread) => thread.comments)
    .filter((comment) => comment.review === review);
}

/** Returns whether `viewer` can read `review`. A pending review is visible only to its author. */
export function isReviewVisible(review: Review, viewer?: Account): boolean {
  return review.state !== "PENDING" || review.author === viewer;
}

export function listVisibleComments(thread: Thread, viewer?: Account): ReviewComment[] {
  return thread.comments.filter((comment) => isReviewVisible(comment.review, viewer));
}

export function listVisibleThreads(pull: Pull, viewer?: Account): Thread[] {
  return pull.threads.filter((thread) => listVisibleComments(thread, viewer).length > 0);
}
