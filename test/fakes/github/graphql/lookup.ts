import { canAccessRepository } from "#/test/fakes/github/auth/access.ts";
import type { GitHubEntity, Repository } from "#/test/fakes/github/model/entities.ts";
import { HttpError } from "#/test/fakes/github/model/errors.ts";
import { isReviewVisible, listVisibleComments } from "#/test/fakes/github/model/threads.ts";
import type { Viewer } from "./resolver.ts";

/** Returns the entity with the node id `id`. Throws a 404 unless `viewer` can access it and its kind is in `kinds`. */
export function resolveNodeId<Kind extends GitHubEntity["kind"]>(
  viewer: Viewer,
  id: string,
  ...kinds: Kind[]
) {
  const entity = viewer.githubState.findNode(id);
  const isExpectedKind = entity && (kinds.length === 0 || kinds.some((kind) => kind === entity.kind));
  if (!isExpectedKind || !isEntityVisible(viewer, entity)) {
    throw new HttpError(404, `Could not resolve to a node with the global id of '${id}'`);
  }
  return entity as Extract<GitHubEntity, { kind: Kind }>;
}

export function getEntityRepository(entity: GitHubEntity): Repository {
  if (entity.kind === "Repository") return entity;
  if (entity.kind === "CheckRun") return entity.suite.repository;
  return entity.kind === "PullRequest" ? entity.repository : entity.pull.repository;
}

function isEntityVisible({ caller }: Viewer, entity: GitHubEntity): boolean {
  if (!canAccessRepository(caller, getEntityRepository(entity))) return false;
  if (entity.kind === "PullRequestReview") return isReviewVisible(entity, caller.account);
  if (entity.kind === "PullRequestReviewComment") return isReviewVisible(entity.review, caller.account);
  return entity.kind !== "PullRequestReviewThread" || listVisibleComments(entity, caller.account).length > 0;
}
