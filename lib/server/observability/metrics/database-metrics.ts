import { Gauge, Registry } from "prom-client";
import type { Db } from "#/db/database.ts";
import {
  countPullsNeedingAttention,
  loadInstanceMonthCost,
  loadIterationCounts,
} from "#/db/queries/metrics.ts";
import { loadQueueCounts } from "#/lib/adapters/queue/job-reports.ts";
import { QUEUE_NAMES } from "#/lib/adapters/queue/jobs.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";

const ITERATION_STATUSES = [...ACTIVE_STATUSES, "complete", "incomplete", "stopped"];

/** Instance-wide gauges from the database. Every process reports the same values. */
export async function collectDatabaseMetrics(db: Db): Promise<Registry> {
  const [queueCounts, iterationCounts, monthCostMicroDollars, attentionPullCount] = await Promise.all([
    loadQueueCounts(db),
    loadIterationCounts(db),
    loadInstanceMonthCost(db),
    countPullsNeedingAttention(db),
  ]);
  const registry = new Registry();
  const createGauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `tribunal_${name}`, help, labelNames, registers: [registry] });

  const jobGauge = createGauge(
    "jobs",
    "Jobs that are running, due, or waiting after a failure",
    "queue",
    "state",
  );
  const lagGauge = createGauge("queue_lag_seconds", "How long the oldest due job has waited", "queue");
  for (const queue of QUEUE_NAMES) {
    const row = queueCounts.find(({ name }) => name === queue);
    for (const state of ["running", "due", "failing"] as const)
      jobGauge.set({ queue, state }, row?.[state] ?? 0);
    lagGauge.set({ queue }, row?.lagSeconds ?? 0);
  }
  const iterationGauge = createGauge(
    "iterations",
    "Iterations that are active or were queued in the last day",
    "status",
  );
  for (const status of ITERATION_STATUSES)
    iterationGauge.set({ status }, iterationCounts.find((row) => row.status === status)?.iterationCount ?? 0);
  createGauge("month_spent_dollars", "Total spending of all accounts in the current UTC month").set(
    monthCostMicroDollars / 1e6,
  );
  createGauge("pulls_needing_attention", "Open pull requests that need user action").set(attentionPullCount);
  return registry;
}
