import { collectDefaultMetrics } from "prom-client";
import { printServerBanner, printWorkerBanner } from "#/lib/cli/banner.ts";
import { formatErrorLine, readServerEnvironment } from "#/lib/cli/instance.ts";
import { type Environment, EnvironmentError } from "#/lib/server/config/environment.ts";
import { setCurrentRuntime } from "#/lib/server/current-runtime.ts";
import { startAdminServer } from "#/lib/server/http/admin-server.ts";
import { startWebServer } from "#/lib/server/http/web.ts";
import { redirectConsoleErrors } from "#/lib/server/observability/log.ts";
import { serveMetrics } from "#/lib/server/observability/metrics/serve-metrics.ts";
import { createRuntime } from "#/lib/server/runtime.ts";
import { connectToParent, exitWithParent, startWorkerProcess } from "#/lib/server/worker-process.ts";

/** The shutdown timeout, which is added to the drain timeout. */
const STOP_TIMEOUT_MS = 15_000;

type RunningService = {
  /** Settles if a part of the service exits unexpectedly, which triggers a shutdown. */
  exitPromise?: Promise<void>;
  close(): Promise<void>;
};

/** Runs the web app and a worker until SIGTERM or SIGINT. */
export function runServeCommand(): Promise<never> {
  return runService(async (environment) => {
    const webServer = await startWebServer(environment.server.host, environment.server.port);
    // Only one process can open the embedded database.
    const isEmbedded = !environment.server.databaseUrl;
    const runtime = await createRuntime(environment, webServer.url, undefined, {
      shouldRunWorker: isEmbedded,
    });
    setCurrentRuntime(runtime);
    // The worker starts after the runtime, which has migrated the database and created the secret key.
    const workerProcess = isEmbedded ? undefined : startWorkerProcess(webServer.url);
    await serveMetrics(runtime, workerProcess);
    const stopAdminServer = await startAdminServer(runtime);
    await webServer.attachRuntime(runtime);
    redirectConsoleErrors(runtime.log);
    await workerProcess?.waitUntilReady();
    await printServerBanner(webServer.url, runtime);
    return {
      exitPromise: workerProcess?.exitPromise,
      async close() {
        stopAdminServer();
        runtime.api.endStreams();
        const workerExitPromise = workerProcess?.stop();
        await webServer.close().then(runtime.close);
        await workerExitPromise;
      },
    };
  });
}

/** Runs the child process of `runServeCommand`. */
export function runServeWorkerCommand(localUrl: string): Promise<never> {
  exitWithParent();
  return runService(async (environment) => {
    const runtime = await createRuntime(environment, localUrl);
    if (environment.server.metrics) collectDefaultMetrics({ register: runtime.meters.registry });
    redirectConsoleErrors(runtime.log);
    connectToParent(runtime.meters.registry);
    return runtime;
  });
}

/** Runs a standalone worker until SIGTERM or SIGINT. */
export function runWorkerCommand(): Promise<never> {
  return runService(async (environment) => {
    if (!environment.server.databaseUrl) {
      throw new EnvironmentError(
        "A separate worker needs DATABASE_URL. On the embedded database, `tribunal serve` runs the worker in process.",
      );
    }
    const runtime = await createRuntime(environment);
    await serveMetrics(runtime);
    printWorkerBanner(runtime);
    return runtime;
  });
}

async function runService(
  startService: (environment: Environment) => Promise<RunningService>,
): Promise<never> {
  // The listeners stay registered: under npm, one Ctrl-C delivers SIGINT twice, from the terminal and from npm.
  const stopSignalPromise = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  try {
    // Copying evaluates every getter, so an invalid variable fails at startup instead of in a later job.
    const environment = { ...readServerEnvironment() };
    const timeoutMs = environment.server.drainSeconds * 1000 + STOP_TIMEOUT_MS;
    void stopSignalPromise.then(() => setTimeout(() => exitOnShutdownTimeout(timeoutMs), timeoutMs));
    const service = await startService(environment);
    await Promise.race([stopSignalPromise, service.exitPromise ?? stopSignalPromise]).finally(service.close);
    process.exit(0);
  } catch (error) {
    process.stderr.write(`tribunal: ${formatErrorLine(error)}\n`);
    process.exit(error instanceof EnvironmentError ? 2 : 1);
  }
}

function exitOnShutdownTimeout(timeoutMs: number): never {
  process.stderr.write(
    `tribunal: Shutdown timed out after ${timeoutMs} ms. Unfinished jobs will be retried.\n`,
  );
  process.exit(1);
}
