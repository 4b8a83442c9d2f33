import { findCurrentAnchor, isCommitInPull } from "#/test/fakes/github/model/anchors.ts";
import type {
  IssueComment,
  Pull,
  Reaction,
  Review,
  ReviewComment,
  Thread,
} from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import { listReviewComments, listVisibleComments } from "#/test/fakes/github/model/threads.ts";
import { buildWebUrl } from "#/test/fakes/github/views/links.ts";
import { toActorNode, toUserNode } from "./actors.ts";
import { toCommitNode } from "./commit.ts";
import { buildConnection, type GraphNode, type PagingArguments, type Viewer } from "./resolver.ts";

export function toCommentNode(
  { githubState, caller }: Viewer,
  comment: Pull | IssueComment | Review | ReviewComment,
): GraphNode {
  return {
    __typename: comment.kind,
    id: encodeNodeId(comment),
    // A BigInt is serialized as a string.
    fullDatabaseId: String(comment.id),
    url: buildWebUrl(githubState, comment),
    body: comment.body,
    author: toActorNode(comment.author),
    viewerDidAuthor: comment.author === caller.account,
    createdAt: comment.createdAt,
    updatedAt: comment.updatedAt,
    lastEditedAt: comment.lastEdit?.editedAt ?? null,
    editor: comment.lastEdit && toActorNode(comment.lastEdit.editor),
    reactions: (paging: PagingArguments) => buildConnection(comment.reactions, paging, toReactionNode),
    reactionGroups: () =>
      [...Map.groupBy(comment.reactions, ({ content }) => content)].map(([content, reactions]) => ({
        content,
        reactors: (paging: PagingArguments) =>
          buildConnection(reactions, paging, ({ author }) => toActorNode(author)),
      })),
  };
}

export function toReviewNode(viewer: Viewer, review: Review): GraphNode {
  const { pull, commit } = review;
  return {
    ...toCommentNode(viewer, review),
    state: review.state,
    submittedAt: review.submittedAt,
    // GitHub may return no commit after a force push, or the new head after a force push or a branch update.
    commit: () => {
      const { repository, head } = pull;
      const isInPull = isCommitInPull(pull, commit);
      const isHeadBranchUpdate = () => {
        const [firstParent, secondParent] = repository.git.getCommit(head).parents;
        return firstParent === commit && secondParent !== undefined;
      };
      if (review.state === "APPROVED" && commit !== head && (!isInPull || isHeadBranchUpdate()))
        return toCommitNode(viewer, repository, head);
      return isInPull ? toCommitNode(viewer, repository, commit) : null;
    },
    comments: (paging: PagingArguments) =>
      buildConnection(listReviewComments(review), paging, (reviewComment) =>
        toReviewCommentNode(viewer, reviewComment),
      ),
  };
}

export function toReviewCommentNode(viewer: Viewer, comment: ReviewComment): GraphNode {
  const { thread, review, pull } = comment;
  const [firstComment = comment] = thread.comments;
  const findCommitNode = (oid: string) =>
    isCommitInPull(pull, oid) ? toCommitNode(viewer, pull.repository, oid) : null;
  return {
    ...toCommentNode(viewer, comment),
    ...buildLocationFields(thread),
    state: review.state === "PENDING" ? "PENDING" : "SUBMITTED",
    outdated: () => findCurrentAnchor(thread) === null,
    diffHunk: thread.diffHunk,
    commit: () => findCommitNode(findCurrentAnchor(thread) ? pull.head : thread.commit),
    originalCommit: () => findCommitNode(thread.commit),
    pullRequestReview: () => toReviewNode(viewer, review),
    replyTo: () => (firstComment === comment ? null : toReviewCommentNode(viewer, firstComment)),
  };
}

export function toThreadNode(viewer: Viewer, thread: Thread): GraphNode {
  return {
    __typename: thread.kind,
    id: encodeNodeId(thread),
    ...buildLocationFields(thread),
    diffSide: thread.anchor.side,
    startDiffSide: thread.anchor.startSide,
    isOutdated: () => findCurrentAnchor(thread) === null,
    isResolved: thread.resolvedBy !== null,
    resolvedBy: toUserNode(thread.resolvedBy),
    comments: (paging: PagingArguments) =>
      buildConnection(listVisibleComments(thread, viewer.caller.account), paging, (reviewComment) =>
        toReviewCommentNode(viewer, reviewComment),
      ),
  };
}

export function toReactionNode(reaction: Reaction): GraphNode {
  return { id: encodeNodeId(reaction), content: reaction.content, user: toUserNode(reaction.author) };
}

function buildLocationFields(thread: Thread): GraphNode {
  return {
    path: thread.anchor.path,
    subjectType: "LINE",
    line: () => findCurrentAnchor(thread)?.line ?? null,
    startLine: () => findCurrentAnchor(thread)?.startLine ?? null,
    originalLine: thread.anchor.line,
    originalStartLine: thread.anchor.startLine,
  };
}
