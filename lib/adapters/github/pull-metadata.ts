import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import type { PullComment, PullSnapshot } from "#/lib/domain/pull/snapshot.ts";

/** Collects the description and discussion of `pull`. `shouldInclude` filters the comments. */
export function buildPullMetadata(
  pull: PullSnapshot,
  shouldInclude: (comment: PullComment) => boolean,
): PullMetadata {
  const comments = [
    ...[...pull.comments, ...pull.reviews].map((comment) => ({ comment, location: null })),
    ...pull.threads.flatMap(({ path, line, comments }) =>
      comments.map((comment) => ({ comment, location: line ? `${path}:${line}` : path })),
    ),
  ];
  return {
    title: pull.title,
    description: pull.body,
    branch: pull.headRef,
    commits: [],
    issues: pull.issues,
    discussion: comments
      .filter(({ comment }) => comment.body.trim() !== "" && shouldInclude(comment))
      .toSorted((a, b) => a.comment.createdAt.getTime() - b.comment.createdAt.getTime())
      .map(({ comment, location }) => ({
        author: comment.author.login,
        about: location,
        body: comment.body,
      })),
    checks: pull.checks.map(({ name, state, annotations }) => ({ name, result: state, annotations })),
  };
}
