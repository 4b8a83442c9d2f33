import type { ReactionCounts } from "#/lib/domain/findings/reactions.ts";
import type { GitHubApi } from "./api.ts";
import { MAX_PAGE_SIZE } from "./page-sizes.ts";
import type { ReactionsQuery } from "./query-types.generated.ts";

/** A separate query costs one rate-limit point. In the pull request's query, reactions would cost two per read. */
export const REACTIONS_QUERY = `
query Reactions($ids: [ID!]!) {
  nodes(ids: $ids) { ... on PullRequestReviewComment { id reactionGroups { content reactors { totalCount } } } }
}`;

/** Returns the reaction counts of the review comments `nodeIds`, by node id. Deleted comments are omitted. */
export async function readReactions(api: GitHubApi, nodeIds: string[]): Promise<Map<string, ReactionCounts>> {
  const countsByNodeId = new Map<string, ReactionCounts>();
  for (let startIndex = 0; startIndex < nodeIds.length; startIndex += MAX_PAGE_SIZE) {
    const variables = { ids: nodeIds.slice(startIndex, startIndex + MAX_PAGE_SIZE) };
    // A comment that was deleted concurrently is null, with an error under `nodes`.
    const { nodes } = await api.requestGraphql<ReactionsQuery>(REACTIONS_QUERY, variables, ["nodes"]);
    for (const comment of nodes) if (comment?.id) countsByNodeId.set(comment.id, toReactionCounts(comment));
  }
  return countsByNodeId;
}

function toReactionCounts({ reactionGroups }: NonNullable<ReactionsQuery["nodes"][number]>): ReactionCounts {
  const countReactions = (content: string): number =>
    reactionGroups?.find((group) => group.content === content)?.reactors.totalCount ?? 0;
  return { thumbsUp: countReactions("THUMBS_UP"), thumbsDown: countReactions("THUMBS_DOWN") };
}
