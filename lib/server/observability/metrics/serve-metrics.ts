import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { AggregatorRegistry, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { buildLocalUrl } from "#/lib/server/config/server-settings.ts";
import { EnvironmentError } from "#/lib/server/config/variables.ts";
import { isDatabaseReachable } from "#/lib/server/http/health.ts";
import type { Runtime } from "#/lib/server/runtime.ts";
import type { MetricValues, WorkerProcess } from "#/lib/server/worker-process.ts";
import { collectDatabaseMetrics } from "./database-metrics.ts";

/** Serves metrics until the process exits, on a separate port that the web app's reverse proxy does not expose. */
export async function serveMetrics(runtime: Runtime, workerProcess?: WorkerProcess): Promise<void> {
  const { db, log, meters, environment } = runtime;
  const { metrics: address } = environment.server;
  if (!address) return;
  collectDefaultMetrics({ register: meters.registry });
  const databaseUpGauge = new Gauge({
    name: "tribunal_database_up",
    help: "Whether the database was reachable during this scrape",
    registers: [meters.registry],
  });

  async function renderMetrics(): Promise<string> {
    const databaseMetrics = await collectDatabaseMetrics(db).catch((err) =>
      log.warn({ err }, "Could not read metrics"),
    );
    databaseUpGauge.set(databaseMetrics ? 1 : 0);
    const processMetrics = workerProcess
      ? aggregateMetrics(
          await meters.registry.getMetricsAsJSON(),
          (await workerProcess.fetchStatus()).metrics,
        )
      : meters.registry;
    return Registry.merge([processMetrics, databaseMetrics || new Registry()]).metrics();
  }

  async function isHealthy(): Promise<boolean> {
    const [isReachable, workerStatus] = await Promise.all([
      isDatabaseReachable(runtime),
      workerProcess?.fetchStatus(),
    ]);
    return isReachable && (workerStatus?.isResponsive ?? true);
  }

  const server = createServer(async ({ url = "" }, response) => {
    const [path] = url.split("?");
    if (path === "/metrics")
      response.setHeader("content-type", meters.registry.contentType).end(await renderMetrics());
    else if (path === "/health") response.writeHead((await isHealthy()) ? 200 : 503).end();
    else response.writeHead(404).end();
  });
  await once(server.listen(address.port, address.host), "listening").catch(({ message }) => {
    throw new EnvironmentError(
      `Cannot listen on TRIBUNAL_METRICS_HOST ${address.host} and TRIBUNAL_METRICS_PORT ${address.port}: ${message}`,
    );
  });
  log.info(
    { url: `${buildLocalUrl(address.host, (server.address() as AddressInfo).port)}/metrics` },
    "Serving metrics",
  );
}

/**
 * prom-client would omit `process_start_time_seconds`, which alerts on restarts need, so the server's value is kept.
 */
function aggregateMetrics(serverMetrics: MetricValues, workerMetrics: MetricValues): Registry {
  return AggregatorRegistry.aggregate([
    serverMetrics.map((metric) =>
      metric.aggregator === "omit" ? { ...metric, aggregator: "first" } : metric,
    ),
    workerMetrics,
  ]);
}
