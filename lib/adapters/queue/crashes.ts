import { and, eq, sql } from "drizzle-orm";
import type { Logger } from "pino";
import type { Db } from "#/db/database.ts";
import { type JobData, job } from "./job-table.ts";
import { MAX_CRASHES, type QueueName } from "./jobs.ts";

// A process that crashes records nothing. So each attempt is counted as a crash before it starts, and the count is
// decremented if the process survives. A requeued job is a new row, which inherits the count.

/** pg-boss discards a job whose heartbeat expires more than this many times, due to crashes or stalls. */
export const MAX_HEARTBEAT_RETRIES = 20;

type JobAttempt = { retryCount: number; data: Pick<JobData, "crashes"> };

export type RunMode = "shared" | "isolated" | "crash-loop";

/** Returns the number of crashes before this attempt of the job. */
export function countCrashes({ retryCount, data }: JobAttempt): number {
  return data.crashes ?? Math.min(retryCount, 1);
}

/** The last attempt is isolated, so a job that only shared its process with the cause does not reach MAX_CRASHES. */
export function selectRunMode(attempt: JobAttempt): RunMode {
  const crashCount = countCrashes(attempt);
  if (crashCount >= MAX_CRASHES || attempt.retryCount >= MAX_HEARTBEAT_RETRIES) return "crash-loop";
  return crashCount === MAX_CRASHES - 1 ? "isolated" : "shared";
}

export type AttemptCounter = {
  /** Counts the attempt, which is about to start. */
  increment(): Promise<void>;
  /** Reverts `increment`, at most once. */
  decrement(): Promise<void>;
};

export type CrashCounter = {
  trackAttempt(attempt: JobAttempt & { id: string }): AttemptCounter;
  /** Retries each `decrement` that failed because the database was unreachable. */
  flush(): Promise<void>;
};

export function createCrashCounter(db: Db, log: Logger, queue: QueueName): CrashCounter {
  const pendingJobIds: string[] = [];

  async function adjustCrashCount(jobId: string, delta: 1 | -1): Promise<void> {
    const crashCount = sql`coalesce((${job.data} ->> 'crashes')::int, 1) + ${delta}::int`;
    await db
      .update(job)
      .set({ data: sql`${job.data} || jsonb_build_object('crashes', ${crashCount})` })
      .where(and(eq(job.name, queue), eq(job.id, jobId)));
  }

  async function decrementCrashCount(jobId: string): Promise<void> {
    await adjustCrashCount(jobId, -1).catch((err) => {
      pendingJobIds.push(jobId);
      log.warn({ err, queue, jobId }, "Could not decrement the crash count of a job");
    });
  }

  return {
    trackAttempt({ id, retryCount, data }) {
      // An undefined `crashes` counts the first attempt implicitly, which saves a write for nearly every job.
      let isCounted = retryCount === 0 && data.crashes === undefined;
      let decrementPromise: Promise<void> | undefined;
      return {
        async increment() {
          if (!isCounted) await adjustCrashCount(id, 1);
          isCounted = true;
        },
        async decrement() {
          if (isCounted) decrementPromise ??= decrementCrashCount(id);
          await decrementPromise;
        },
      };
    },
    async flush() {
      await Promise.all(pendingJobIds.splice(0).map(decrementCrashCount));
    },
  };
}
