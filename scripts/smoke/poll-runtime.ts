import { setTimeout as sleep } from "node:timers/promises";
import { listOpenOrNumberedPulls } from "#/db/queries/pull-discovery.ts";
import { loadPullHistory } from "#/db/queries/pull-history.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";
import type { SmokeContext } from "./context.ts";

/** The pull request on GitHub and in Tribunal's database. */
export type PullObservation = { snapshot: PullSnapshot; row: PullRow; history: PullHistory };

const IDLE_CHECK_INTERVAL_MS = 100;

export async function waitUntilIdle({ jobs }: Services, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  while (!(await jobs.isIdle())) await sleep(IDLE_CHECK_INTERVAL_MS, undefined, { signal });
}

/**
 * Runs sweeps until `isDone` accepts an observation. Throws if a write is rejected or an iteration is incomplete during
 * the wait, and at the run's timeout.
 */
export async function pollUntil(
  context: SmokeContext,
  isDone: (observation: PullObservation) => boolean,
): Promise<PullObservation> {
  const { services, signal, pollIntervalMs } = context;
  let observation = await observePull(context);
  const earlierFailureKeys = new Set(collectFailuresByKey(observation).keys());
  try {
    for (; ; await sleep(pollIntervalMs, undefined, { signal })) {
      await requestSweep(services, services.db);
      await waitUntilIdle(services, signal);
      observation = await observePull(context);
      const failureEntry = collectFailuresByKey(observation)
        .entries()
        .find(([key]) => !earlierFailureKeys.has(key));
      if (failureEntry) throw new Error(failureEntry[1]);
      if (observation && isDone(observation)) return observation;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new Error(
      `The run exceeded --timeout-minutes while it polled the pull request. ${describeProgress(observation)}`,
    );
  }
}

async function observePull({
  services: { db },
  installation,
  pull,
}: SmokeContext): Promise<PullObservation | null> {
  const snapshot = await installation.readPull(pull);
  const rows = await listOpenOrNumberedPulls(db, snapshot.repository.id, [pull.number]);
  const row = rows.find(({ number }) => number === pull.number);
  return row ? { snapshot, row, history: await loadPullHistory(db, row.id) } : null;
}

/** Returns the error messages of rejected writes and incomplete iterations, each under a unique key. */
function collectFailuresByKey(observation: PullObservation | null): Map<string, string> {
  const { effects = [], iterations = [] } = observation?.history ?? {};
  const failuresByKey = new Map<string, string>();
  for (const { key, status, write, error } of effects) {
    if (status === "refused") failuresByKey.set(key, `GitHub rejected the ${write.kind} write: ${error}`);
  }
  for (const { number, status, outcome } of iterations) {
    if (status === "incomplete")
      failuresByKey.set(
        `iteration:${number}`,
        `Iteration ${number} is incomplete: ${JSON.stringify(outcome?.failures)}`,
      );
  }
  return failuresByKey;
}

function describeProgress(observation: PullObservation | null): string {
  if (!observation) return "No sweep has found the pull request.";
  const { row, history } = observation;
  return JSON.stringify({
    iterations: history.iterations.map(({ status, reason }) => reason ?? status),
    pendingWrites: history.effects.flatMap(({ status, write, error }) =>
      status === "pending" ? (error ?? write.kind) : [],
    ),
    unmetMergeConditions: row.mergeConditions?.flatMap(({ outcome, reason }) =>
      outcome === "met" ? [] : reason,
    ),
  });
}
