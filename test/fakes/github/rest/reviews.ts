import { type AccessRequirement, hasRole } from "#/test/fakes/github/auth/access.ts";
import type { Pull, Review } from "#/test/fakes/github/model/entities.ts";
import {
  createNotFoundError,
  createUnimplementedError,
  createUnprocessableError,
  createValidationError,
  HttpError,
} from "#/test/fakes/github/model/errors.ts";
import {
  createReview,
  deleteReview,
  dismissReview,
  type NewComment,
  type ReviewEvent,
  replyToThread,
  submitReview,
} from "#/test/fakes/github/model/reviews.ts";
import { isReviewVisible } from "#/test/fakes/github/model/threads.ts";
import { toReviewCommentView, toReviewView } from "#/test/fakes/github/views/pulls.ts";
import { definePullRoute, type RouteContext, respondCreated, respondOk } from "./route.ts";

const PULL_PATH = "/repos/{owner}/{repo}/pulls/{pull_number}";
const WRITE_ACCESS: AccessRequirement = { permission: "pull_requests:write" };
/** No maximum is documented, but GitHub has rejected larger batches. */
const MAX_COMMENTS_PER_REVIEW = 30;

interface DraftComment {
  path: string;
  body: string;
  position?: number;
  line?: number;
  side?: string;
  start_line?: number;
  start_side?: string;
}

export const reviewRoutes = [
  definePullRoute<{ commit_id?: string; body?: string; event?: ReviewEvent; comments?: DraftComment[] }>(
    `POST ${PULL_PATH}/reviews`,
    WRITE_ACCESS,
    ({ githubState, caller, pull, body: { commit_id, body, event, comments = [] } }) => {
      if (event && event !== "APPROVE" && !body?.trim())
        throw createUnprocessableError(`Body is required for ${event}`);
      if (comments.length > MAX_COMMENTS_PER_REVIEW)
        throw createUnprocessableError("was submitted too quickly");
      const reviewInput = { event, body, commit: commit_id, comments: comments.map(toNewComment) };
      return respondOk(
        toReviewView(githubState, createReview(githubState, pull, caller.account, reviewInput)),
      );
    },
  ),

  definePullRoute<{ event: ReviewEvent; body?: string }>(
    `POST ${PULL_PATH}/reviews/{review_id}/events`,
    WRITE_ACCESS,
    (context) => {
      const review = getRequestedReview(context);
      submitReview(context.githubState, review, context.body.event, context.body.body);
      return respondOk(toReviewView(context.githubState, review));
    },
  ),

  definePullRoute(`DELETE ${PULL_PATH}/reviews/{review_id}`, WRITE_ACCESS, (context) => {
    const review = getRequestedReview(context);
    deleteReview(context.githubState, review);
    return respondOk(toReviewView(context.githubState, review));
  }),

  definePullRoute<{ message: string }>(
    `PUT ${PULL_PATH}/reviews/{review_id}/dismissals`,
    { ...WRITE_ACCESS, role: "write" },
    (context) => {
      const { githubState, caller, pull, body } = context;
      const review = getRequestedReview(context);
      if (pull.repository.rules.isDismissalRestricted && !hasRole(caller.account, pull.repository, "admin")) {
        throw new HttpError(403, "You are not allowed to dismiss reviews on this branch");
      }
      if (!body.message.trim())
        throw createUnprocessableError("A message is required to dismiss a pull request review");
      dismissReview(githubState, review, caller.account);
      return respondOk(toReviewView(githubState, review));
    },
  ),

  definePullRoute<{ body: string }>(
    `POST ${PULL_PATH}/comments/{comment_id}/replies`,
    WRITE_ACCESS,
    ({ githubState, caller, pull, params, body }) => {
      const parentComment = githubState.findEntity("PullRequestReviewComment", Number(params.comment_id));
      if (parentComment?.pull !== pull || !isReviewVisible(parentComment.review, caller.account))
        throw createNotFoundError();
      if (parentComment.thread.comments[0] !== parentComment) {
        throw createValidationError(
          "PullRequestReviewComment",
          "in_reply_to",
          "Replies to replies are not supported",
        );
      }
      return respondCreated(
        toReviewCommentView(
          githubState,
          replyToThread(githubState, parentComment.thread, caller.account, body.body),
        ),
      );
    },
  ),
];

function getRequestedReview({ githubState, caller, pull, params }: RouteContext & { pull: Pull }): Review {
  const review = githubState.findEntity("PullRequestReview", Number(params.review_id));
  if (review?.pull !== pull || !isReviewVisible(review, caller.account)) throw createNotFoundError();
  return review;
}

function toNewComment({
  path,
  body,
  position,
  line,
  side,
  start_line,
  start_side,
}: DraftComment): NewComment {
  if (position !== undefined)
    throw createUnimplementedError(`the deprecated parameter position (${position}, for ${path})`);
  if (line === undefined) throw createUnprocessableError("Line could not be resolved");
  return { path, body, line, side: parseSide(side), startLine: start_line, startSide: parseSide(start_side) };
}

function parseSide(side: string | undefined): NewComment["side"] {
  if (side === undefined || side === "LEFT" || side === "RIGHT") return side;
  throw createUnprocessableError(`Expected "${side}" to be one of: LEFT, RIGHT`);
}
