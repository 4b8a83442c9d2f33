import { statSync } from "node:fs";
import { acquireLockfile } from "#/lib/concurrency/lockfile.ts";
import { isLockOwnerAlive, startLivenessSocket } from "./liveness-socket.ts";

const REFRESH_INTERVAL_MS = 1000;
const STALE_THRESHOLD_MS = 8000;
const RETRY_DELAY_MS = 200;

export class DirectoryLockedError extends Error {}

/**
 * Locks `directory` and resolves to the unlock function. An existing lock is taken over only if its socket is dead
 * and the lock is stale. Neither suffices alone: a socket is unreachable from another machine, and a long pause
 * makes a lock stale.
 */
export async function lockDirectory(directory: string): Promise<() => Promise<void>> {
  const socketPath = `${directory}.sock`;
  const release = await acquireDatabaseLock(directory, socketPath);
  const stopLivenessSocket = await startLivenessSocket(socketPath).catch(({ message }: Error) =>
    process.emitWarning(
      `A second process could acquire the lock on ${directory} while this one is stalled: ${message}`,
    ),
  );
  return () => {
    stopLivenessSocket?.();
    return release();
  };
}

function acquireDatabaseLock(directory: string, socketPath: string): Promise<() => Promise<void>> {
  const lockfilePath = `${directory}.lock`;
  const getLockMtime = (): number | undefined => statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs;
  const initialMtime = getLockMtime();
  const deadline = Date.now() + 2 * STALE_THRESHOLD_MS;
  return acquireLockfile(directory, {
    lockfilePath,
    stale: STALE_THRESHOLD_MS,
    update: REFRESH_INTERVAL_MS,
    retryIntervalMs: RETRY_DELAY_MS,
    onCompromised,
    async onBeforeAttempt(isRetry) {
      const mayBecomeStale =
        !isRetry || ([initialMtime, undefined].includes(getLockMtime()) && Date.now() < deadline);
      if (mayBecomeStale && !(await isLockOwnerAlive(socketPath))) return;
      throw new DirectoryLockedError(
        `Another process is using the embedded database in ${directory}. Stop that process, or use Postgres to share a database between processes.`,
      );
    },
  });
}

/** Two writers would corrupt the database. Throwing is not enough, because Next swallows uncaught errors. */
function onCompromised(error: Error): never {
  console.error(`Lost the lock on the embedded database: ${error.message}`);
  process.exit(1);
}
