import { authorizeCaller } from "#/test/fakes/github/auth/access.ts";
import { addReaction } from "#/test/fakes/github/model/comments.ts";
import { createUnimplementedError, createUnprocessableError } from "#/test/fakes/github/model/errors.ts";
import { dequeuePull, enqueuePull, findQueueEntry } from "#/test/fakes/github/model/merge-queue.ts";
import { type RefUpdate, updateRef } from "#/test/fakes/github/model/refs.ts";
import { replyToThread } from "#/test/fakes/github/model/reviews.ts";
import { setThreadResolved } from "#/test/fakes/github/model/threads.ts";
import { toReactionNode, toReviewCommentNode, toThreadNode } from "./discussion.ts";
import { getEntityRepository, resolveNodeId } from "./lookup.ts";
import { toQueueEntryNode } from "./merging.ts";
import { toEntityNode } from "./queries.ts";
import { createRepositoryMutations } from "./repository-mutations.ts";
import { defineMutation, type GraphNode, rejectUnknownArguments, type Viewer } from "./resolver.ts";

export function createMutationRoot(viewer: Viewer): GraphNode {
  const { githubState, caller } = viewer;

  const createResolveMutation = (isResolved: boolean) =>
    defineMutation<{ threadId: string }>(({ threadId, ...unknownArguments }) => {
      rejectUnknownArguments("ResolveReviewThreadInput", unknownArguments);
      const thread = resolveNodeId(viewer, threadId, "PullRequestReviewThread");
      const { repository, author } = thread.pull;
      authorizeCaller(caller, repository, { permission: "pull_requests:write" });
      authorizeCaller(caller, repository, {
        permission: "contents:write",
        role: author === caller.account ? "read" : "write",
      });
      setThreadResolved(githubState, thread, isResolved, caller.account);
      return { thread: toThreadNode(viewer, thread) };
    });

  function getPullForMerge(id: string) {
    const pull = resolveNodeId(viewer, id, "PullRequest");
    authorizeCaller(caller, pull.repository, { permission: "contents:write", role: "write" });
    return pull;
  }

  return {
    ...createRepositoryMutations(viewer),
    enqueuePullRequest: defineMutation<{ pullRequestId: string; expectedHeadOid?: string | null }>(
      ({ pullRequestId, expectedHeadOid, ...unknownArguments }) => {
        rejectUnknownArguments("EnqueuePullRequestInput", unknownArguments);
        const queueEntry = enqueuePull(
          githubState,
          getPullForMerge(pullRequestId),
          caller.account,
          expectedHeadOid,
        );
        return { mergeQueueEntry: toQueueEntryNode(viewer, queueEntry) };
      },
    ),

    dequeuePullRequest: defineMutation<{ id: string }>(({ id }) => {
      const pull = getPullForMerge(id);
      const queueEntry = findQueueEntry(pull);
      if (!queueEntry) throw createUnprocessableError("Pull request is not in the merge queue");
      const mergeQueueEntry = toQueueEntryNode(viewer, queueEntry);
      dequeuePull(githubState, pull, "MANUAL", caller.account);
      return { mergeQueueEntry };
    }),

    updateRefs: defineMutation<{ repositoryId: string; refUpdates: RefUpdate[] }>(
      ({ repositoryId, refUpdates }) => {
        const repository = resolveNodeId(viewer, repositoryId, "Repository");
        authorizeCaller(caller, repository, { permission: "contents:write", role: "write" });
        if (refUpdates.length !== 1)
          throw createUnimplementedError(`updateRefs with ${refUpdates.length} refUpdates`);
        updateRef(githubState, caller, repository, refUpdates[0] as RefUpdate);
        return {};
      },
    ),

    resolveReviewThread: createResolveMutation(true),
    unresolveReviewThread: createResolveMutation(false),

    addPullRequestReviewThreadReply: defineMutation<{
      pullRequestReviewThreadId: string;
      pullRequestReviewId?: string | null;
      body: string;
    }>(({ pullRequestReviewThreadId: threadId, pullRequestReviewId: reviewId, body }) => {
      const thread = resolveNodeId(viewer, threadId, "PullRequestReviewThread");
      authorizeCaller(caller, thread.pull.repository, { permission: "pull_requests:write" });
      const pendingReview = reviewId ? resolveNodeId(viewer, reviewId, "PullRequestReview") : undefined;
      return {
        comment: toReviewCommentNode(
          viewer,
          replyToThread(githubState, thread, caller.account, body, pendingReview),
        ),
      };
    }),

    addReaction: defineMutation<{ subjectId: string; content: string }>(({ subjectId, content }) => {
      const reactionSubject = resolveNodeId(
        viewer,
        subjectId,
        "PullRequest",
        "IssueComment",
        "PullRequestReview",
        "PullRequestReviewComment",
      );
      authorizeCaller(caller, getEntityRepository(reactionSubject), { permission: "pull_requests:write" });
      const reaction = addReaction(githubState, reactionSubject, caller.account, content);
      return { reaction: toReactionNode(reaction), subject: toEntityNode(viewer, reactionSubject) };
    }),
  };
}
