import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { hasStartableJob, type JobData } from "./job-table.ts";
import type { ShutdownError, WorkOptions } from "./jobs.ts";
import { scheduleProbeRetry } from "./outage.ts";
import { type QueueWorker, runJob } from "./run-job.ts";

export type JobDispatcher = {
  queue: string;
  wake(): void;
  waitForRunningJobs(): Promise<unknown>;
  stop(reason: ShutdownError): Promise<void>;
};

/**
 * Keeps a queue's slots full. pg-boss's own workers either share a batch, and so wait for its slowest
 * job, or each query on every notification and then drain a backlog only at the polling rate.
 */
export function startDispatcher(
  worker: QueueWorker,
  { concurrency, groupConcurrency }: WorkOptions,
): JobDispatcher {
  const { boss, db, log, queue, crashCounter, isolation, timers } = worker;
  const controllersByRun = new Map<Promise<void>, AbortController>();
  let shutdownError: ShutdownError | undefined;
  let wakeDispatcher = (): void => {};

  async function fillSlots(): Promise<void> {
    await crashCounter.flush();
    while (!shutdownError && controllersByRun.size < concurrency && !isolation.isPaused(queue)) {
      if (!(await hasStartableJob(db, queue))) return;
      const jobs = await boss.fetch<JobData>(queue, {
        batchSize: concurrency - controllersByRun.size,
        groupConcurrency,
        includeMetadata: true,
      });
      if (jobs.length === 0) return;
      for (const job of jobs) {
        const stopController = new AbortController();
        if (shutdownError) stopController.abort(shutdownError);
        const run = runJob(worker, job, stopController.signal)
          .catch((error) =>
            log.error({ err: error, queue }, "Could not delete or requeue a job, so it will be retried"),
          )
          .finally(() => {
            controllersByRun.delete(run);
            wakeDispatcher();
          });
        controllersByRun.set(run, stopController);
      }
      // Queries on the embedded database do no asynchronous I/O, so a backlog would starve timers and requests.
      await yieldToEventLoop();
    }
  }

  async function runDispatchLoop(): Promise<void> {
    while (!shutdownError) {
      const wakeup = Promise.withResolvers<void>();
      wakeDispatcher = wakeup.resolve;
      await fillSlots().catch((error) => log.error({ err: error, queue }, "Could not fetch jobs"));
      await wakeup.promise;
    }
  }

  const pollTimer = setInterval(() => wakeDispatcher(), timers.pollIntervalMs);
  const probeTimer = setInterval(() => {
    scheduleProbeRetry(db, queue).then(
      () => wakeDispatcher(),
      (error) => log.warn({ err: error, queue }, "Could not schedule a probe retry"),
    );
  }, timers.probeIntervalMs);
  const dispatchLoop = runDispatchLoop();
  return {
    queue,
    wake: () => wakeDispatcher(),
    waitForRunningJobs: () => Promise.all(controllersByRun.keys()),
    stop: async (reason) => {
      shutdownError = reason;
      clearInterval(pollTimer);
      clearInterval(probeTimer);
      for (const stopController of controllersByRun.values()) stopController.abort(reason);
      wakeDispatcher();
      await dispatchLoop;
      await Promise.all(controllersByRun.keys());
    },
  };
}
