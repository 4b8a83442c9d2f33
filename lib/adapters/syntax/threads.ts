import { once } from "node:events";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import type { Grammar } from "./grammars.ts";
import type { ParseJob, TaskResults } from "./types.ts";

/** The parser's own timeout is much shorter, but it cannot interrupt a grammar's external scanner. */
const JOB_TIMEOUT_MS = 10_000;

/** Each thread keeps its own grammars in memory. Two threads parse the base and the head in parallel. */
export const THREAD_COUNT = Math.min(availableParallelism(), 2);

/** A job's objects are short-lived, so V8's larger default young generation would only use more memory. */
const WORKER_RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 12 };

/**
 * Accumulates the CPU time of one caller's jobs, so that a busy machine or main thread does not exhaust a parsing budget.
 * A job that crashes or hangs counts with its elapsed time.
 */
export type ParseTimer = { spentMs: number };

const limitConcurrency = pLimit(THREAD_COUNT);
const idleWorkers: Worker[] = [];

/** Starts the threads eagerly, so that their startup overlaps with the caller's I/O. */
export function prestartThreads(): void {
  while (idleWorkers.length + limitConcurrency.activeCount < THREAD_COUNT) idleWorkers.push(startThread());
}

/**
 * Returns a result for each of the `versions` of one file, which is undefined if parsing times out or crashes. A crashed
 * or stuck thread is replaced.
 */
export function runInThread<Task extends keyof TaskResults>(
  task: Task,
  grammar: Grammar | undefined,
  versions: string[],
  parseTimer: ParseTimer = { spentMs: 0 },
): Promise<(TaskResults[Task] | undefined)[]> {
  return limitConcurrency(async () => {
    const worker = idleWorkers.pop() ?? startThread();
    const startedAt = performance.now();
    const timeoutController = new AbortController();
    // The timer also keeps the process alive, which the thread does not.
    const timer = setTimeout(() => timeoutController.abort(), JOB_TIMEOUT_MS);
    try {
      worker.postMessage({ task, grammar, versions } satisfies ParseJob);
      const [{ results, cpuMs }] = await once(worker, "message", { signal: timeoutController.signal });
      parseTimer.spentMs += cpuMs;
      idleWorkers.push(worker);
      return results;
    } catch (error) {
      parseTimer.spentMs += performance.now() - startedAt;
      terminateWorker(worker);
      // A missing module means a broken installation, which must not be reported as an unparsable file.
      if (/MODULE_NOT_FOUND|ENOENT/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
      return [];
    } finally {
      clearTimeout(timer);
    }
  });
}

function startThread(): Worker {
  // The bundle has an adjacent `syntax-worker.js`. When run from source, Node strips the types of `worker/main.ts`.
  const entryFile = import.meta.filename.endsWith(".ts") ? "worker/main.ts" : "syntax-worker.js";
  const worker = new Worker(join(import.meta.dirname, entryFile), {
    execArgv: [],
    resourceLimits: WORKER_RESOURCE_LIMITS,
  });
  worker.on("error", () => terminateWorker(worker)).unref();
  return worker;
}

function terminateWorker(worker: Worker): void {
  if (idleWorkers.includes(worker)) idleWorkers.splice(idleWorkers.indexOf(worker), 1);
  void worker.terminate();
}
