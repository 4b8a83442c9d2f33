import { addAbortListener } from "node:events";
import type { JobWithMetadata, PgBoss } from "pg-boss";
import type { Logger } from "pino";
import type { Db } from "#/db/database.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import { computeBackoffMs } from "#/lib/concurrency/backoff.ts";
import { type CrashCounter, countCrashes, selectRunMode } from "./crashes.ts";
import type { JobIsolation } from "./isolation.ts";
import { enqueueJobs, type JobData, toBossDb } from "./job-table.ts";
import { type JobHandler, MAX_CRASHES, type QueueName, type WorkOptions } from "./jobs.ts";
import { endBackoff } from "./outage.ts";
import type { QueueTimers } from "./timers.ts";

const MAX_RETRY_DELAY_MS = 10 * 60_000;

export type ClaimedJob = JobWithMetadata<JobData>;
export type QueueWorker = Pick<WorkOptions, "onCrashLoop"> & {
  boss: PgBoss;
  db: Db;
  log: Logger;
  queue: QueueName;
  handler: JobHandler;
  crashCounter: CrashCounter;
  isolation: JobIsolation;
  timers: QueueTimers;
};

/** Runs a job that this process has claimed, then deletes or requeues it. */
export async function runJob(worker: QueueWorker, job: ClaimedJob, stopSignal: AbortSignal): Promise<void> {
  const { boss, db, log, queue, handler, crashCounter, isolation, timers } = worker;
  const key = Number(job.singletonKey);
  const mode = selectRunMode(job);
  if (mode === "crash-loop") return endCrashLoop(worker, job);

  const leaseLossController = new AbortController();
  const signal = AbortSignal.any([stopSignal, leaseLossController.signal]);
  const heartbeatTimer = setInterval(
    () => renewJobLease(worker, job, leaseLossController),
    timers.heartbeatIntervalMs,
  );
  const attemptCounter = crashCounter.trackAttempt(job);

  let { data: jobData } = job;
  let retryAt: Date | undefined;
  try {
    await (mode === "isolated" ? isolation.runIsolated : isolation.runShared)(queue, async () => {
      signal.throwIfAborted();
      await attemptCounter.increment();
      // Decrements immediately on abort, because a supervisor may kill the process during shutdown.
      using _listener = addAbortListener(signal, attemptCounter.decrement);
      await handler(key, signal);
    });
  } catch (error) {
    if (!signal.aborted) {
      retryAt = new Date(Date.now() + computeRetryDelayMs(jobData.failures, timers.initialRetryDelayMs));
      jobData = addFailure(jobData, await summarizeError(error));
      const { failures: failureCount } = jobData;
      log.error(
        { err: error, queue, key, failures: failureCount, retryAt },
        "A job failed and will be retried",
      );
    }
  } finally {
    clearInterval(heartbeatTimer);
  }

  try {
    if (signal.aborted) await attemptCounter.decrement();
    // A handler may return early on abort, so a normal return does not prove that it finished.
    if (retryAt || signal.aborted)
      return await requeueJob(worker, job, { ...jobData, crashes: countCrashes(job) || undefined }, retryAt);
    await boss.deleteJob(queue, getJobLease(job));
  } catch (error) {
    await attemptCounter.decrement();
    throw error;
  }
  if (jobData.failures > 0) await endBackoff(db);
}

async function endCrashLoop(worker: QueueWorker, job: ClaimedJob): Promise<void> {
  const { log, queue, onCrashLoop } = worker;
  const key = Number(job.singletonKey);
  if (onCrashLoop) {
    await onCrashLoop(key);
    return requeueJob(worker, job, { failures: 0 });
  }
  const errorMessage = `The process crashed or stopped responding ${MAX_CRASHES} times during this job.`;
  const retryAt = new Date(Date.now() + MAX_RETRY_DELAY_MS);
  log.error({ queue, key, retryAt }, errorMessage);
  // With no `failedAt`, outage.ts does not retry it early.
  await requeueJob(worker, job, { failures: job.data.failures + 1, error: errorMessage }, retryAt);
}

function addFailure({ failures: failureCount, failingSince }: JobData, errorMessage: string): JobData {
  const failedAt = Date.now();
  return {
    failures: failureCount + 1,
    failedAt,
    failingSince: failingSince ?? failedAt,
    error: errorMessage,
  };
}

/** A fencing token: `retryCount` keeps a worker whose lease expired from modifying the next attempt. */
function getJobLease({ id, retryCount }: ClaimedJob): { id: string; retryCount: number } {
  return { id, retryCount };
}

async function renewJobLease(
  { boss, log, queue }: QueueWorker,
  job: ClaimedJob,
  leaseLossController: AbortController,
): Promise<void> {
  try {
    const { affected: affectedRowCount } = await boss.touch(queue, getJobLease(job));
    if (affectedRowCount === 0)
      leaseLossController.abort(new Error(`The lease on ${queue} job ${job.id} was lost to another worker.`));
  } catch (error) {
    log.warn({ err: error, queue }, "Could not renew the lease on a job");
  }
}

/** A retry is the key's one waiting job, so a later `enqueue` can make it due earlier. */
async function requeueJob(
  { boss, db, queue }: QueueWorker,
  job: ClaimedJob,
  jobData: JobData,
  retryAt?: Date,
): Promise<void> {
  const groupId = job.groupId ? Number(job.groupId) : undefined;
  await db.transaction(async (tx) => {
    const { affected: affectedRowCount } = await boss.deleteJob(queue, getJobLease(job), {
      db: toBossDb(tx),
    });
    if (affectedRowCount > 0)
      await enqueueJobs(boss, tx, queue, [Number(job.singletonKey)], {
        dueAt: retryAt,
        groupId,
        data: jobData,
      });
  });
}

/**
 * The summary is visible to the repository's readers. Only the first line is kept, because a query error lists its
 * parameters after it.
 */
async function summarizeError(error: unknown): Promise<string> {
  const message = await maskStrings(error instanceof Error ? error.message : String(error));
  return (message.split("\n")[0] ?? "").slice(0, 500).toWellFormed();
}

function computeRetryDelayMs(previousFailureCount: number, initialDelayMs: number): number {
  const jitter = 1 + Math.random() / 4;
  return computeBackoffMs(previousFailureCount, initialDelayMs, MAX_RETRY_DELAY_MS) * jitter;
}
