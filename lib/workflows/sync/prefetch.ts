import { findOpenedPayload } from "#/db/queries/deliveries.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import { isUserLogin } from "#/lib/domain/pull/involved-users.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { hasMirror, openRepositoryMirror } from "#/lib/workflows/mirror.ts";
import type { Services } from "#/lib/workflows/services.ts";

/** The fields of a `pull_request.opened` payload that prefetching uses. */
type PullOpenedPayload = {
  sender?: { login: string } | null;
  pull_request?: {
    draft?: boolean | null;
    head?: { sha: string; repo?: { id: number } | null } | null;
    base?: { sha?: string | null } | null;
  } | null;
};

/** A slower fetch, like the first clone, is left to the iteration, so that it does not delay the sync. */
const FETCH_TIMEOUT_MS = 10_000;

/**
 * Warms the permission cache and the mirror while the pull request is loading. The promise never rejects: a failed
 * request is retried where its result is needed.
 */
export async function prefetchSyncInputs(
  services: Services,
  github: InstallationClient,
  pullContext: PullContext,
  signal: AbortSignal,
): Promise<void> {
  const { pull, repository } = pullContext;
  const openedEvent =
    pull.author === null
      ? ((await findOpenedPayload(services.db, pull.id).catch(() => null)) as
          | PullOpenedPayload
          | null
          | undefined)
      : null;
  // Every sync needs the author's permission, which `getPermission` caches.
  const author = pull.author ?? openedEvent?.sender?.login;
  const commits =
    openedEvent && hasMirror(services, repository) ? listCommitsToPrefetch(openedEvent, pullContext) : [];
  await Promise.allSettled([
    author && isUserLogin(author) && github.getPermission(repository, author),
    commits.length > 0 &&
      openRepositoryMirror(services, github, repository, {
        commits,
        signal: AbortSignal.any([signal, AbortSignal.timeout(FETCH_TIMEOUT_MS)]),
      }),
  ]);
}

/**
 * Returns the head and base commits of `openedPull`. Forks are excluded, so that a user without push access cannot
 * trigger a fetch.
 */
function listCommitsToPrefetch(
  { pull_request: openedPull }: PullOpenedPayload,
  { repository }: PullContext,
): string[] {
  const isInactive = repository.pausedAt !== null || repository.disconnectedAt !== null;
  if (isInactive || openedPull?.draft || openedPull?.head?.repo?.id !== repository.id) return [];
  return [openedPull.head.sha, openedPull.base?.sha ?? []].flat();
}
