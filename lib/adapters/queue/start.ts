import { PgBoss } from "pg-boss";
import type { Logger } from "pino";
import type { Database } from "#/db/database.ts";
import { createCrashCounter, MAX_HEARTBEAT_RETRIES } from "./crashes.ts";
import { type JobDispatcher, startDispatcher } from "./dispatch.ts";
import { createIsolation } from "./isolation.ts";
import { enqueueJobs, isIdle, JOB_NOTIFICATION_CHANNEL } from "./job-table.ts";
import { type JobQueue, QUEUE_NAMES, ShutdownError } from "./jobs.ts";
import { startJobRecovery } from "./recovery.ts";
import { DEFAULT_QUEUE_TIMERS, type QueueTimers } from "./timers.ts";

// pg-boss retries only the jobs of dead workers. A handler's failures are retried in run-job.ts.
const QUEUE_OPTIONS = {
  policy: "stately",
  heartbeatSeconds: 10,
  expireInSeconds: 12 * 60 * 60,
  retryLimit: MAX_HEARTBEAT_RETRIES,
  retryDelay: 0,
} as const;

export async function startJobs(
  { db, executeSql, listen }: Database,
  log: Logger,
  timerOverrides: Partial<QueueTimers> = {},
): Promise<JobQueue> {
  const timers = { ...DEFAULT_QUEUE_TIMERS, ...timerOverrides };
  const boss = new PgBoss({
    db: { executeSql },
    schedule: false,
    registerInstance: false,
    openTelemetry: { enabled: false },
    // pg-boss polls for job dependencies, which Tribunal does not use.
    flowIntervalSeconds: 60 * 60,
    monitorIntervalSeconds: timers.supervisionIntervalSeconds,
  });
  boss.on("error", (error) => log.error({ err: error }, "Job queue maintenance failed"));
  boss.on("warning", ({ message }) => log.warn(message));
  await boss.start();
  // `start` and `createQueue` fill pg-boss's queue cache. A miss in a transaction would deadlock the embedded database.
  const existingQueues = new Set((await boss.getQueues()).map(({ name }) => name));
  for (const queue of QUEUE_NAMES)
    if (!existingQueues.has(queue)) await boss.createQueue(queue, QUEUE_OPTIONS);

  const stopRecovery = startJobRecovery(boss, db, log, timers.supervisionIntervalSeconds * 1000);
  const isolation = createIsolation();
  const dispatchers: JobDispatcher[] = [];
  const unlisten = await listen(JOB_NOTIFICATION_CHANNEL, (queue) => {
    for (const dispatcher of dispatchers) if (dispatcher.queue === queue) dispatcher.wake();
  });

  async function stopJobs(graceMs: number): Promise<void> {
    stopRecovery();
    const shutdownError = new ShutdownError(AbortSignal.timeout(graceMs));
    await Promise.all(dispatchers.map((dispatcher) => dispatcher.stop(shutdownError)));
    await unlisten();
    await boss.stop();
  }

  let stopPromise: Promise<void> | undefined;
  return {
    enqueue: (tx, queue, key, options) => enqueueJobs(boss, tx, queue, [key], options),
    enqueueAll: (tx, queue, keys) => enqueueJobs(boss, tx, queue, keys),
    startWorker: async (queue, options, handler) => {
      const crashCounter = createCrashCounter(db, log, queue);
      const { onCrashLoop } = options;
      const worker = { boss, db, log, queue, handler, onCrashLoop, crashCounter, isolation, timers };
      dispatchers.push(startDispatcher(worker, options));
    },
    isIdle: () => isIdle(db),
    waitForRunningJobs: async () => {
      await Promise.all(dispatchers.map((dispatcher) => dispatcher.waitForRunningJobs()));
    },
    stop: (graceMs = 0) => (stopPromise ??= stopJobs(graceMs)),
  };
}
