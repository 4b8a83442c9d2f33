import { setTimeout as sleep } from "node:timers/promises";
import type { GitHubApi } from "./api.ts";
import { GitHubRateLimitError } from "./errors.ts";

/** Consumes one of the installation's write permits and returns null. If none is left, returns the time to retry. */
export type AcquireWritePermit = (installationId: number) => Promise<Date | null>;

/**
 * Wraps `api` for the requests of one write. If the first request gets no permit, it throws `GitHubRateLimitError`,
 * which frees the worker for other accounts. Later requests wait, or a long write would restart indefinitely.
 */
export function withWriteRateLimit(
  api: GitHubApi,
  acquireWritePermit: () => ReturnType<AcquireWritePermit>,
): GitHubApi {
  let hasStarted = false;
  async function waitForPermit(): Promise<void> {
    for (let retryAt = await acquireWritePermit(); retryAt; retryAt = await acquireWritePermit()) {
      if (!hasStarted) throw new GitHubRateLimitError(retryAt);
      await sleep(Math.max(retryAt.getTime() - Date.now(), 0));
    }
    hasStarted = true;
  }
  return {
    requestRest: (...requestArguments) => waitForPermit().then(() => api.requestRest(...requestArguments)),
    requestGraphql: (...requestArguments) =>
      waitForPermit().then(() => api.requestGraphql(...requestArguments)),
  };
}
