import { computePullDiff, isCommitInPull, resolveAnchor } from "./anchors.ts";
import { createCommentBase, findBodyError } from "./comments.ts";
import type { Account, CommentAnchor, Pull, Review, ReviewComment, Thread } from "./entities.ts";
import { createUnprocessableError, createValidationError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";
import { addToThread, listReviewComments, startThread } from "./threads.ts";

const STATE_BY_EVENT = {
  APPROVE: "APPROVED",
  REQUEST_CHANGES: "CHANGES_REQUESTED",
  COMMENT: "COMMENTED",
} as const;
const PENDING_REVIEW_MESSAGE = "User can only have one pending review per pull request";

export type ReviewEvent = keyof typeof STATE_BY_EVENT;
export type NewComment = Pick<CommentAnchor, "path" | "line"> & Partial<CommentAnchor> & { body: string };

export interface NewReview {
  /** The review action. If omitted, the review stays pending. */
  event?: ReviewEvent;
  body?: string;
  commit?: string;
  comments?: NewComment[];
  replies?: { thread: Thread; body: string }[];
}

/** Creates a review from `input` atomically: one invalid anchor rejects the whole review. */
export function createReview(
  githubState: GitHubState,
  pull: Pull,
  author: Account,
  input: NewReview,
): Review {
  const { event, body = "", commit = pull.head, comments = [], replies = [] } = input;
  if (hasPendingReview(pull, author)) throw createUnprocessableError(PENDING_REVIEW_MESSAGE);
  if (!isCommitInPull(pull, commit))
    throw createUnprocessableError("The commitOID is not part of the pull request");
  validateBody(body, { allowsBlank: true });
  for (const comment of [...comments, ...replies]) validateBody(comment.body);
  if (event) validateSubmission(pull, author, event, body, comments.length + replies.length);
  const diff = comments.length > 0 ? computePullDiff(pull, commit) : [];
  const anchoredComments = comments.map(
    ({ body, path, line, side = "RIGHT", startLine = null, startSide = side }) => {
      const anchor = { path, line, side, startLine, startSide: startLine === null ? null : startSide };
      return { body, anchor, diffHunk: resolveAnchor(diff, anchor) };
    },
  );

  const review = githubState.registerEntity<Review>({
    kind: "PullRequestReview",
    ...createCommentBase(githubState, pull, author, body),
    state: "PENDING",
    commit,
    submittedAt: null,
  });
  pull.reviews.push(review);
  for (const comment of anchoredComments)
    startThread(githubState, review, comment.anchor, comment.diffHunk, comment.body);
  for (const threadReply of replies) addToThread(githubState, review, threadReply.thread, threadReply.body);
  if (event) submitReview(githubState, review, event);
  return review;
}

export function submitReview(
  githubState: GitHubState,
  review: Review,
  event: ReviewEvent,
  body = review.body,
): void {
  const { pull, author: sender } = review;
  const comments = listReviewComments(review);
  if (review.state !== "PENDING")
    throw createUnprocessableError("Can not submit a non-pending pull request review");
  validateBody(body, { allowsBlank: true });
  validateSubmission(pull, sender, event, body, comments.length);

  review.state = STATE_BY_EVENT[event];
  review.body = body;
  review.submittedAt = githubState.formatTimestamp();
  pull.updatedAt = review.submittedAt;
  pull.requestedReviewers = pull.requestedReviewers.filter((reviewer) => reviewer !== sender);
  githubState.onEvent({ name: "pull_request_review", action: "submitted", review, sender });
  for (const comment of comments) {
    githubState.onEvent({ name: "pull_request_review_comment", action: "created", comment, sender });
  }
}

/** Adds a reply to `thread`. Without `pendingReview`, the reply gets a new review with an empty body. */
export function replyToThread(
  githubState: GitHubState,
  thread: Thread,
  author: Account,
  body: string,
  pendingReview?: Review,
): ReviewComment {
  const errorMessage = findBodyError(body);
  if (errorMessage) throw createValidationError("PullRequestReviewComment", "body", errorMessage);
  if (pendingReview) {
    if (pendingReview.state !== "PENDING" || pendingReview.pull !== thread.pull) {
      throw createUnprocessableError(
        `Review ${pendingReview.id} must be a pending review of pull request #${thread.pull.number}`,
      );
    }
    return addToThread(githubState, pendingReview, thread, body);
  }
  if (hasPendingReview(thread.pull, author)) {
    throw createValidationError("PullRequestReview", "user_id", PENDING_REVIEW_MESSAGE);
  }
  const review = createReview(githubState, thread.pull, author, {
    event: "COMMENT",
    replies: [{ thread, body }],
  });
  return listReviewComments(review)[0] as ReviewComment;
}

export function deleteReview(githubState: GitHubState, review: Review): void {
  const { pull } = review;
  if (review.state !== "PENDING")
    throw createUnprocessableError("Can not delete a non-pending pull request review");
  for (const entity of [review, ...listReviewComments(review)]) githubState.unregisterEntity(entity);
  for (const thread of pull.threads) {
    thread.comments = thread.comments.filter((comment) => comment.review !== review);
    if (thread.comments.length === 0) githubState.unregisterEntity(thread);
  }
  pull.threads = pull.threads.filter((thread) => thread.comments.length > 0);
  pull.reviews = pull.reviews.filter((candidate) => candidate !== review);
}

export function dismissReview(githubState: GitHubState, review: Review, sender: Account): void {
  if (review.state !== "APPROVED" && review.state !== "CHANGES_REQUESTED") {
    throw createUnprocessableError(`Can not dismiss a ${review.state.toLowerCase()} pull request review`);
  }
  review.state = "DISMISSED";
  review.pull.updatedAt = githubState.formatTimestamp();
  githubState.onEvent({ name: "pull_request_review", action: "dismissed", review, sender });
}

export function dismissStaleApprovals(githubState: GitHubState, pull: Pull, sender: Account): void {
  if (!pull.repository.rules.shouldDismissStaleApprovals) return;
  for (const review of pull.reviews)
    if (review.state === "APPROVED") dismissReview(githubState, review, sender);
}

export function computeReviewDecision(
  githubState: GitHubState,
  { repository, reviews }: Pull,
): string | null {
  const canWrite = (account: Account) =>
    account === githubState.app.bot
      ? githubState.findRepositoryInstallation(repository)?.permissions.contents === "write"
      : ["write", "maintain", "admin"].includes(repository.rolesByCollaborator.get(account) ?? "");
  const decidingReviews = reviews.filter(({ state }) => state !== "PENDING" && state !== "COMMENTED");
  const latestStateByAuthor = new Map(
    decidingReviews.filter(({ author }) => canWrite(author)).map((review) => [review.author, review.state]),
  );
  const latestStates = [...latestStateByAuthor.values()];

  if (latestStates.includes("CHANGES_REQUESTED")) return "CHANGES_REQUESTED";
  if (repository.rules.requiredApprovalCount === 0) return null;
  const approvalCount = latestStates.filter((state) => state === "APPROVED").length;
  return approvalCount >= repository.rules.requiredApprovalCount ? "APPROVED" : "REVIEW_REQUIRED";
}

function hasPendingReview(pull: Pull, author: Account): boolean {
  return pull.reviews.some((review) => review.author === author && review.state === "PENDING");
}

function validateBody(...args: Parameters<typeof findBodyError>): void {
  const errorMessage = findBodyError(...args);
  if (errorMessage) throw createUnprocessableError(errorMessage);
}

function validateSubmission(
  pull: Pull,
  author: Account,
  event: ReviewEvent,
  body: string,
  commentCount: number,
): void {
  if (author === pull.author && event !== "COMMENT") {
    throw createUnprocessableError(
      `Can not ${event === "APPROVE" ? "approve" : "request changes on"} your own pull request`,
    );
  }
  if (event !== "APPROVE" && commentCount === 0) validateBody(body);
}
