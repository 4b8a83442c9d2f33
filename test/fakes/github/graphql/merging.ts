import type { Pull, QueueEntry } from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import { computeEntryState, findMergeQueue, findQueueEntry } from "#/test/fakes/github/model/merge-queue.ts";
import {
  computeMergeStateStatus,
  type MergeableState,
  queryMergeability,
} from "#/test/fakes/github/model/mergeability.ts";
import { toActorNode } from "./actors.ts";
import { toCommitNode } from "./commit.ts";
import type { GraphNode, Viewer } from "./resolver.ts";

export function buildMergeFields(viewer: Viewer, pull: Pull): GraphNode {
  const { merge } = pull;
  const queueEntry = findQueueEntry(pull);
  // Both fields use one query result, so that they are consistent.
  let cachedMergeable: MergeableState | undefined;
  const getMergeable = () => (cachedMergeable ??= queryMergeability(pull));
  return {
    mergeable: getMergeable,
    mergeStateStatus: () => computeMergeStateStatus(viewer.githubState, pull, getMergeable()),
    merged: merge !== null,
    mergedAt: merge && pull.closedAt,
    mergedBy: merge && toActorNode(merge.actor),
    mergeCommit: merge && toCommitNode(viewer, pull.repository, merge.commit),
    isMergeQueueEnabled: findMergeQueue(pull) !== undefined,
    isInMergeQueue: queueEntry !== undefined,
    mergeQueueEntry: queueEntry ? toQueueEntryNode(viewer, queueEntry) : null,
  };
}

export function toQueueEntryNode(viewer: Viewer, queueEntry: QueueEntry): GraphNode {
  const { pull, group } = queueEntry;
  return {
    id: encodeNodeId(queueEntry),
    state: computeEntryState(viewer.githubState, queueEntry),
    position: (findMergeQueue(pull) ?? []).indexOf(queueEntry) + 1,
    enqueuer: toActorNode(queueEntry.enqueuer),
    enqueuedAt: queueEntry.enqueuedAt,
    baseCommit: group && toCommitNode(viewer, pull.repository, group.base),
    headCommit: group && toCommitNode(viewer, pull.repository, group.head),
  };
}
