import type { RepositoryPermission } from "#/lib/domain/access/levels.ts";
import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import { type GitHubApi, isNotFound } from "./api.ts";

export async function fetchPermission(
  api: GitHubApi,
  { owner, name }: RepositoryName,
  username: string,
): Promise<RepositoryPermission> {
  const route = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
  return api.requestRest(route, { owner, repo: name, username }).then(
    ({ data }) => data.permission as RepositoryPermission,
    (error) => (isNotFound(error) ? "none" : Promise.reject(error)),
  );
}
