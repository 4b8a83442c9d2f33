import { authorizeCaller, canAccessRepository } from "#/test/fakes/github/auth/access.ts";
import type { GitHubEntity } from "#/test/fakes/github/model/entities.ts";
import { HttpError } from "#/test/fakes/github/model/errors.ts";
import { toCheckRunNode } from "./checks.ts";
import { toCommentNode, toReviewCommentNode, toReviewNode, toThreadNode } from "./discussion.ts";
import { getEntityRepository, resolveNodeId } from "./lookup.ts";
import { toPullNode } from "./pull.ts";
import { toRepositoryNode } from "./repository.ts";
import type { GraphNode, Viewer } from "./resolver.ts";

export function createQueryRoot(viewer: Viewer): GraphNode {
  const resolveNode = (id: string) => toEntityNode(viewer, resolveNodeId(viewer, id));
  return {
    node: ({ id }: { id: string }) => resolveNode(id),
    nodes: ({ ids }: { ids: string[] }) => ids.map(resolveNode),
    repository: ({ owner, name }: { owner: string; name: string }) => {
      const repository = viewer.githubState.findRepository(`${owner}/${name}`);
      if (repository && canAccessRepository(viewer.caller, repository))
        return toRepositoryNode(viewer, repository);
      throw new HttpError(404, `Could not resolve to a Repository with the name '${owner}/${name}'.`);
    },
  };
}

export function toEntityNode(viewer: Viewer, entity: GitHubEntity): GraphNode {
  if (entity.kind === "Repository") return toRepositoryNode(viewer, entity);
  const permission = entity.kind === "CheckRun" ? "checks:read" : "pull_requests:read";
  authorizeCaller(viewer.caller, getEntityRepository(entity), { permission });
  switch (entity.kind) {
    case "PullRequest":
      return toPullNode(viewer, entity);
    case "IssueComment":
      return toCommentNode(viewer, entity);
    case "PullRequestReview":
      return toReviewNode(viewer, entity);
    case "PullRequestReviewComment":
      return toReviewCommentNode(viewer, entity);
    case "PullRequestReviewThread":
      return toThreadNode(viewer, entity);
    case "CheckRun":
      return toCheckRunNode(viewer, entity);
  }
}
