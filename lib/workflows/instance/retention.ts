import type { Logger } from "pino";
import type { Db } from "#/db/database.ts";
import { deleteExpiredDeliveries, expireTranscripts } from "#/db/queries/retention.ts";
import { removeIdleMirrors } from "#/lib/adapters/git/idle-mirrors.ts";

/** Retention periods in days. Null means unlimited. */
export type RetentionDays = Record<"payloads" | "transcripts" | "mirrors", number | null>;

type RetentionContext = { db: Db; log: Logger; mirrorsDirectory: string };

const DAY_MS = 24 * 60 * 60_000;
const INITIAL_DELAY_MS = 60_000;
const RETENTION_INTERVAL_MS = 60 * 60_000;

/**
 * Applies `retention` periodically, and returns a function that stops the timers. A queued job would not work, because
 * each process has its own mirrors.
 */
export function startRetention(context: RetentionContext, retention: RetentionDays): () => Promise<void> {
  const abortController = new AbortController();
  let currentRun: Promise<unknown> | undefined;
  const runRetention = (): void => {
    currentRun = applyRetention(context, retention, new Date(), abortController.signal).then(
      (removedCounts) =>
        Object.values(removedCounts).some(Boolean) && context.log.info(removedCounts, "Deleted expired data"),
      (err) => context.log.warn({ err }, "Could not delete expired data"),
    );
  };
  const timers = [
    setTimeout(runRetention, INITIAL_DELAY_MS).unref(),
    setInterval(runRetention, RETENTION_INTERVAL_MS).unref(),
  ];
  return async () => {
    timers.forEach(clearTimeout);
    abortController.abort();
    await currentRun;
  };
}

export async function applyRetention(
  { db, mirrorsDirectory }: RetentionContext,
  retention: RetentionDays,
  now: Date,
  signal?: AbortSignal,
): Promise<Record<keyof RetentionDays, number>> {
  async function removeInBatches(
    retentionDays: number | null,
    removeBatch: (cutoffDate: Date) => Promise<number>,
  ): Promise<number> {
    let totalRemovedCount = 0;
    while (retentionDays !== null && !signal?.aborted) {
      const removedCount = await removeBatch(new Date(now.getTime() - retentionDays * DAY_MS));
      if (removedCount === 0) break;
      totalRemovedCount += removedCount;
      // The embedded database responds without I/O, so yield to the event loop between batches.
      await new Promise(setImmediate);
    }
    return totalRemovedCount;
  }
  return {
    payloads: await removeInBatches(retention.payloads, (cutoffDate) =>
      deleteExpiredDeliveries(db, cutoffDate),
    ),
    transcripts: await removeInBatches(retention.transcripts, (cutoffDate) =>
      expireTranscripts(db, cutoffDate, now),
    ),
    mirrors: await removeInBatches(retention.mirrors, (cutoffDate) =>
      removeIdleMirrors(mirrorsDirectory, cutoffDate),
    ),
  };
}
