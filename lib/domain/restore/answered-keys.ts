import type { CommentCommand } from "#/lib/domain/commands/parse.ts";
import { findFindingThread } from "#/lib/domain/pull/markers.ts";
import {
  listPendingResolutions,
  listUnprocessedComments,
  type ParsedComment,
} from "#/lib/domain/pull/parsed-comments.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { PullComment, ReviewThread } from "#/lib/domain/pull/snapshot.ts";
import type { PullHistory, TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { UnrecordedPosts } from "./unrecorded-posts.ts";

/** Returns the keys of the comments and thread resolutions that the imported `reviews` or `comments` have answered. */
export function findAnsweredKeys(pullState: PullState, { reviews, comments }: UnrecordedPosts): string[] {
  const { snapshot, pull, history } = pullState;
  const posts = [...reviews, ...comments];
  const isImported = ({ id, reviewId }: PullComment): boolean =>
    comments.some((post) => post.id === id) || reviews.some((post) => post.id === reviewId);
  const hasReplyAfter = (thread: ReviewThread | null | undefined, index: number): boolean =>
    thread?.comments.slice(index + 1).some(isImported) ?? false;
  const isAnswered = ({ comment, thread, commands }: ParsedComment): boolean =>
    posts.some(({ body }) => body.includes(`](${comment.url})`)) ||
    hasReplyAfter(thread, thread?.comments.indexOf(comment) ?? 0) ||
    commands.some((command) => isAppliedDismissal(command, history));
  return [
    ...listUnprocessedComments(pullState).filter(isAnswered),
    ...listPendingResolutions(pullState).filter(({ finding }) =>
      hasReplyAfter(findFindingThread(snapshot, pull.nonce, finding.number), 0),
    ),
  ].map(({ key }) => key);
}

export function wasDismissed({ events }: TrackedFinding): boolean {
  return events.some(({ kind }) => kind === "dismissed");
}

function isAppliedDismissal(command: CommentCommand, { findings }: PullHistory): boolean {
  return (
    (command.name === "dismiss" || command.name === "resolve") &&
    findings.some((finding) => command.findings.includes(finding.number) && wasDismissed(finding))
  );
}
