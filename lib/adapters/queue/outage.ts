import { and, eq, gt, inArray, lt, type SQL, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { job } from "./job-table.ts";
import { MAX_CRASHES, type QueueName } from "./jobs.ts";

// Half-open circuit breaker: every `probeIntervalMs`, one backed-off job per queue is retried early. When a failed
// job succeeds, `endBackoff` makes all backed-off jobs due.

const MIN_PROBE_DELAY_MS = 10_000;
/** A job that has failed for longer is not probed, because the cause is more likely the job than an outage. */
const MAX_PROBE_PERIOD_MS = 6 * 60 * 60_000;
/** Prevents a busy loop against a service that fails intermittently. */
const MIN_RETRY_DELAY_MS = 2000;

const failedAt = sql`(${job.data} ->> 'failedAt')::bigint`;
const failingSince = sql`(${job.data} ->> 'failingSince')::bigint`;
const crashCount = sql`coalesce((${job.data} ->> 'crashes')::int, 0)`;

/**
 * Makes the backed-off job with the oldest `failedAt` due. Skips a job that would run isolated, because that pauses its
 * queue.
 */
export async function scheduleProbeRetry(db: Db, queue: QueueName): Promise<void> {
  const probeJob = db
    .select({ id: job.id })
    .from(job)
    .where(
      and(
        eq(job.name, queue),
        isBackingOff(),
        lt(crashCount, MAX_CRASHES - 1),
        lt(failedAt, Date.now() - MIN_PROBE_DELAY_MS),
        gt(failingSince, Date.now() - MAX_PROBE_PERIOD_MS),
      ),
    )
    .orderBy(failedAt)
    .limit(1);
  await db
    .update(job)
    .set({ startAfter: sql`now()` })
    .where(and(eq(job.name, queue), inArray(job.id, probeJob)));
}

export async function endBackoff(db: Db): Promise<void> {
  await db
    .update(job)
    .set({
      startAfter: sql`least(${job.startAfter}, to_timestamp((${failedAt} + ${MIN_RETRY_DELAY_MS}) / 1000.0))`,
    })
    .where(isBackingOff());
}

function isBackingOff(): SQL | undefined {
  return and(eq(job.state, "created"), gt(job.startAfter, sql`now()`), gt(failedAt, 0));
}
