import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { acquireLockfile } from "#/lib/concurrency/lockfile.ts";
import { GitError } from "./errors.ts";

/** The age at which the lock of a killed process expires. A live holder renews it every `LOCK_EXPIRY_MS / 2`. */
const LOCK_EXPIRY_MS = 10_000;
const RETRY_INTERVAL_MS = 10;

/**
 * An in-process mutex for each directory, because the lockfile of a suspended process appears stale to its own callers.
 */
const lockedDirectories = new Set<string>();

/**
 * Calls `runTask` with an exclusive lock on `directory`. The signal passed to `runTask` also aborts if the lock is
 * lost.
 */
export async function withDirectoryLock(
  directory: string,
  signal: AbortSignal | undefined,
  runTask: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  while (lockedDirectories.has(directory)) {
    signal?.throwIfAborted();
    await setTimeout(RETRY_INTERVAL_MS);
  }
  lockedDirectories.add(directory);
  await withLockFile(directory, signal, runTask).finally(() => lockedDirectories.delete(directory));
}

async function withLockFile(
  directory: string,
  signal: AbortSignal | undefined,
  runTask: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const lockLossController = new AbortController();
  const releaseLock = await acquireLockfile(directory, {
    realpath: false,
    stale: LOCK_EXPIRY_MS,
    retryIntervalMs: RETRY_INTERVAL_MS,
    onBeforeAttempt: () => signal?.throwIfAborted(),
    onCompromised: (cause) =>
      lockLossController.abort(
        new GitError(`The lock on mirror "${basename(directory)}" was lost to another process`, { cause }),
      ),
  });
  try {
    await runTask(
      AbortSignal.any(signal ? [signal, lockLossController.signal] : [lockLossController.signal]),
    );
  } finally {
    if (!lockLossController.signal.aborted) await releaseLock();
  }
}
