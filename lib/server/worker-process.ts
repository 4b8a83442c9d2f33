import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { MetricObjectWithValues, MetricValue, Registry } from "prom-client";

// On Postgres, `tribunal serve` runs its worker in a child process. A review blocks its event loop, as when it
// parses a diff, which would delay webhooks and pages.
// The child sends one message when it is ready, and then replies to each message with its metrics.

export type MetricValues = MetricObjectWithValues<MetricValue<string>>[];

/** Shorter than the default Prometheus scrape timeout and the image's health check timeout. */
const REPLY_TIMEOUT_MS = 5000;

export type WorkerProcess = {
  waitUntilReady(): Promise<unknown>;
  /** Resolves when the process has stopped on a signal, and rejects if it has crashed. */
  exitPromise: Promise<void>;
  /** If the process has exited or the reply times out, `metrics` are those of its last reply. */
  fetchStatus(): Promise<{ isResponsive: boolean; metrics: MetricValues }>;
  stop(): Promise<void>;
};

/** `localUrl` is the server's URL, which is the default for TRIBUNAL_URL. */
export function startWorkerProcess(localUrl: string): WorkerProcess {
  // All chunks of the bundle are in the directory of its entry point.
  const child = fork(join(import.meta.dirname, "tribunal.js"), ["serve-worker", localUrl], {
    serialization: "advanced",
  });
  const exitPromise = once(child, "exit").then(([code, signal]) => {
    // A signal to the process group terminates a child that has not installed its listeners yet.
    if (code === 0 || signal === "SIGINT" || signal === "SIGTERM") return;
    throw new Error(`The worker process exited with ${signal ?? `status ${code}`}.`);
  });
  const readyPromise = Promise.race([once(child, "message"), exitPromise]);
  // A crash is reported when a caller awaits `readyPromise` or `exitPromise`, which can happen later.
  readyPromise.catch(() => {});
  let metrics: MetricValues = [];
  return {
    waitUntilReady: () => readyPromise,
    exitPromise,
    async fetchStatus() {
      try {
        await readyPromise;
        await new Promise((resolve, reject) =>
          child.send("metrics", (error) => (error ? reject : resolve)(error)),
        );
        [metrics] = await once(child, "message", { signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) });
        return { isResponsive: true, metrics };
      } catch {
        return { isResponsive: false, metrics };
      }
    },
    stop() {
      child.kill("SIGTERM");
      return exitPromise;
    },
  };
}

/** In the child: exits when the parent process exits, even if the parent was killed. */
export function exitWithParent(): void {
  if (!process.connected) process.exit(1);
  process.on("disconnect", () => process.exit(1));
}

/** In the child: reports that the worker is ready, and serves the metrics of `registry`. */
export function connectToParent(registry: Registry): void {
  process.on("message", async () => process.send?.(await registry.getMetricsAsJSON()));
  process.send?.("ready");
}
