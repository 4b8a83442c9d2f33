import type { Label, Pull, TimelineEvent } from "#/test/fakes/github/model/entities.ts";
import { createUnimplementedError } from "#/test/fakes/github/model/errors.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import { toActorNode, toReviewerNode } from "./actors.ts";
import { buildConnection, type GraphNode, type PagingArguments, type Viewer } from "./resolver.ts";

const KINDS_BY_ITEM_TYPE: Record<string, TimelineEvent["kind"]> = {
  RENAMED_TITLE_EVENT: "RenamedTitleEvent",
  LABELED_EVENT: "LabeledEvent",
  UNLABELED_EVENT: "UnlabeledEvent",
  REVIEW_REQUESTED_EVENT: "ReviewRequestedEvent",
  REVIEW_REQUEST_REMOVED_EVENT: "ReviewRequestRemovedEvent",
  BASE_REF_CHANGED_EVENT: "BaseRefChangedEvent",
  BASE_REF_FORCE_PUSHED_EVENT: "BaseRefForcePushedEvent",
  HEAD_REF_FORCE_PUSHED_EVENT: "HeadRefForcePushedEvent",
  ADDED_TO_MERGE_QUEUE_EVENT: "AddedToMergeQueueEvent",
  REMOVED_FROM_MERGE_QUEUE_EVENT: "RemovedFromMergeQueueEvent",
};

/**
 * The item types that are accepted but never emitted, because the fake does not retarget a pull request when its base
 * branch is deleted.
 */
const UNEMITTED_TYPES = ["AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT"];

export function createTimelineResolver(viewer: Viewer, pull: Pull) {
  return ({
    itemTypes = ["every type"],
    ...paging
  }: PagingArguments & { itemTypes?: string[] }): GraphNode => {
    const unsupportedType = itemTypes.find(
      (type) => !KINDS_BY_ITEM_TYPE[type] && !UNEMITTED_TYPES.includes(type),
    );
    if (unsupportedType) throw createUnimplementedError(`timeline items of ${unsupportedType}`);
    const events = pull.timeline.filter(({ kind }) =>
      itemTypes.some((type) => KINDS_BY_ITEM_TYPE[type] === kind),
    );
    return buildConnection(events, paging, (event) => toEventNode(viewer, event));
  };
}

export function toLabelNode(label: Label): GraphNode {
  return { id: encodeNodeId(label), name: label.name };
}

function toEventNode(viewer: Viewer, event: TimelineEvent): GraphNode {
  return {
    __typename: event.kind,
    id: encodeNodeId(event),
    actor: toActorNode(event.actor),
    createdAt: event.createdAt,
    ...("label" in event && { label: toLabelNode(event.label) }),
    ...("reviewer" in event && { requestedReviewer: () => toReviewerNode(viewer, event.reviewer) }),
    ...("previousBranch" in event && {
      previousRefName: event.previousBranch,
      currentRefName: event.currentBranch,
    }),
  };
}
