import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import type { GitHubApi } from "./api.ts";
import { GitHubClientError } from "./errors.ts";
import { type CachedPage, listAllPages } from "./paginate.ts";

/**
 * Returns the access levels of the user `userId` by repository id. GitHub lists only repositories where the user has a
 * role, not every public repository.
 */
export type ReadAccessLevels = (api: GitHubApi, userId: number) => Promise<Map<number, AccessLevel>>;

const REQUEST_CONCURRENCY = 8;

/** The reader runs twice a minute per active user, so it caches pages by ETag to save rate limit. */
export function createAccessLevelReader(): ReadAccessLevels {
  const pageCache = new LRUCache<string, CachedPage>({ max: 5000 });

  return async (api, userId) => {
    const limitConcurrency = pLimit(REQUEST_CONCURRENCY);

    const installationIds = await listAllPages(
      pageCache,
      `${userId}`,
      (page) => limitConcurrency(() => api.requestRest("GET /user/installations", page)),
      ({ total_count, installations }) => ({
        totalCount: total_count,
        items: installations.map(({ id, suspended_at }) => (suspended_at ? null : id)),
      }),
    );
    const levelListPromises = installationIds.map((installationId) =>
      listAllPages(
        pageCache,
        `${userId}/${installationId}`,
        (page) =>
          limitConcurrency(() =>
            api.requestRest("GET /user/installations/{installation_id}/repositories", {
              installation_id: installationId,
              ...page,
            }),
          ),
        ({ total_count, repositories }) => ({
          totalCount: total_count,
          items: repositories.map(
            ({ id, permissions }) => [Number(id), getAccessLevel(permissions)] as const,
          ),
        }),
      ).catch(toEmptyOnClientError),
    );
    return new Map((await Promise.all(levelListPromises)).flat());
  };
}

function getAccessLevel(permissions: { admin: boolean; push: boolean } | undefined): AccessLevel {
  if (permissions?.admin) return "admin";
  return permissions?.push ? "write" : "read";
}

/** A 4xx from one organisation, as for single sign-on or an IP allowlist, must not remove access to the others. */
function toEmptyOnClientError(error: unknown): [] {
  if (error instanceof GitHubClientError) return [];
  throw error;
}
