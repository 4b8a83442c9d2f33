import type { Db } from "#/db/database.ts";

export const QUEUE_NAMES = ["sync", "iterate", "probe", "explain", "sweep", "notify"] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];

/** A job during which the process crashes this many times in a row is in a crash loop. */
export const MAX_CRASHES = 3;

export type EnqueueOptions = {
  /** The earliest start time, by default now. A waiting job keeps the earlier of this time and its own. */
  dueAt?: Date;
  /** The id of the account whose `groupConcurrency` limit applies to the job. */
  groupId?: number;
};

export type WorkOptions = {
  /** The maximum number of concurrent jobs in this process. */
  concurrency: number;
  /** The maximum number of concurrent jobs per group, across all processes. */
  groupConcurrency?: number;
  /**
   * Runs in place of the handler of a job in a crash loop, and removes the cause. The job is then due again.
   * By default the job counts as failed, with the maximum backoff.
   */
  onCrashLoop?(key: number): Promise<void>;
};

/**
 * The abort reason of a handler's signal on `stop`. A handler may wait for model calls in progress until `deadline`
 * aborts.
 */
export class ShutdownError extends Error {
  readonly deadline: AbortSignal;

  constructor(deadline: AbortSignal) {
    super("The worker is stopping.");
    this.deadline = deadline;
  }
}

/** A rejection is retried with backoff. `signal` aborts on `stop`, or if the job's lease is lost. */
export type JobHandler = (key: number, signal: AbortSignal) => Promise<void>;

export type JobQueue = {
  /** Takes effect when `tx` commits. A key has one running and one waiting job at most. */
  enqueue(tx: Db, queue: QueueName, key: number, options?: EnqueueOptions): Promise<void>;
  /** Like `enqueue` for each of `keys`, with the same number of round trips as for one key. */
  enqueueAll(tx: Db, queue: QueueName, keys: number[]): Promise<void>;
  startWorker(queue: QueueName, options: WorkOptions, handler: JobHandler): Promise<void>;
  /** Whether nothing is running or due, in any process. A retry that is backing off is not due. */
  isIdle(): Promise<boolean>;
  /** Resolves when the jobs that are running in this process at the time of the call have ended. */
  waitForRunningJobs(): Promise<void>;
  /** Aborts the handlers, waits for them, and leaves their jobs due for the next worker. */
  stop(graceMs?: number): Promise<void>;
};
