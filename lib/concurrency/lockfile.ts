import { setTimeout as sleep } from "node:timers/promises";
import lockfile, { type LockOptions } from "proper-lockfile";

type RetryOptions = {
  retryIntervalMs: number;
  /** Runs before each attempt, and throws to stop waiting. proper-lockfile's own retries cannot be aborted. */
  onBeforeAttempt(isRetry: boolean): void | Promise<void>;
};

/** Waits until `path` is locked, and returns the function that releases the lock. */
export async function acquireLockfile(
  path: string,
  { retryIntervalMs, onBeforeAttempt, ...options }: LockOptions & RetryOptions,
): Promise<() => Promise<void>> {
  for (let isRetry = false; ; isRetry = true) {
    await onBeforeAttempt(isRetry);
    try {
      return await lockfile.lock(path, options);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    }
    await sleep(retryIntervalMs);
  }
}
