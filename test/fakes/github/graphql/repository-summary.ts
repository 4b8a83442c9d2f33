import type { Fork } from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId, formatFullName } from "#/test/fakes/github/model/github-state.ts";
import { buildWebUrl } from "#/test/fakes/github/views/links.ts";
import { toActorNode } from "./actors.ts";
import type { GraphNode, Viewer } from "./resolver.ts";

/** Returns the fields of `repository` that are available when another node references it. */
export function toRepositorySummaryNode({ githubState }: Viewer, repository: Fork): GraphNode {
  const mergeMethods = githubState.findEntity("Repository", repository.id)?.rules.mergeMethods;
  return {
    __typename: "Repository",
    id: encodeNodeId(repository),
    databaseId: repository.id,
    name: repository.name,
    nameWithOwner: formatFullName(repository),
    url: buildWebUrl(githubState, repository),
    owner: toActorNode(repository.owner),
    isPrivate: repository.isPrivate,
    isArchived: repository.isArchived,
    mergeCommitAllowed: mergeMethods?.merge ?? true,
    squashMergeAllowed: mergeMethods?.squash ?? true,
    rebaseMergeAllowed: mergeMethods?.rebase ?? true,
  };
}
