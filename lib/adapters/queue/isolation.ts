import pLimit from "p-limit";
import type { QueueName } from "./jobs.ts";

/** Lets a job run alone in this process, so that a crash can be attributed to it. */
export type JobIsolation = {
  /** Whether an isolated job of `queue` is running, or is waiting for the queue's other jobs to end. */
  isPaused(queue: QueueName): boolean;
  /** Calls `runTask` concurrently with the queue's other shared tasks, once the queue is not paused. */
  runShared(queue: QueueName, runTask: () => Promise<void>): Promise<void>;
  /** Calls `runTask` with no other task of `queue`, and with no isolated task of any queue. */
  runIsolated(queue: QueueName, runTask: () => Promise<void>): Promise<void>;
};

export function createIsolation(): JobIsolation {
  const runExclusively = pLimit(1);
  const queuesBySharedRun = new Map<Promise<void>, QueueName>();
  let isolatedRun: { queue: QueueName; completion: Promise<unknown> } | null = null;

  return {
    isPaused: (queue) => isolatedRun?.queue === queue,
    async runShared(queue, runTask) {
      while (isolatedRun?.queue === queue) await isolatedRun.completion;
      const run = runTask();
      queuesBySharedRun.set(run, queue);
      await run.finally(() => queuesBySharedRun.delete(run));
    },
    runIsolated: (queue, runTask) =>
      runExclusively(() => {
        const otherRuns = [...queuesBySharedRun].flatMap(([run, runQueue]) =>
          runQueue === queue ? [run] : [],
        );
        const run = Promise.allSettled(otherRuns)
          .then(runTask)
          .finally(() => {
            isolatedRun = null;
          });
        isolatedRun = { queue, completion: Promise.allSettled([run]) };
        return run;
      }),
  };
}
