import { aggregateDailyMetrics } from "#/db/queries/aggregate-metrics.ts";
import { loadPullContext } from "#/db/queries/pull-history.ts";
import { GitHubRateLimitError } from "#/lib/adapters/github/errors.ts";
import { computeBackoffMs } from "#/lib/concurrency/backoff.ts";
import { endCrashedIteration } from "#/lib/workflows/iteration/crash-loop.ts";
import { runExplainJob } from "#/lib/workflows/iteration/explain-ci.ts";
import { notifyMonthlyLimit } from "#/lib/workflows/iteration/notify-monthly-limit.ts";
import { runProbeJob } from "#/lib/workflows/iteration/probe.ts";
import { resumeWaitingIterations } from "#/lib/workflows/iteration/resume-waiting.ts";
import { runIterationJob } from "#/lib/workflows/iteration/run-iteration.ts";
import { deliverNotification } from "#/lib/workflows/notifications/deliver.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { RECOVERY_KEY, runRecoveryJob } from "#/lib/workflows/sweep/recover.ts";
import { repairMissingJobs } from "#/lib/workflows/sweep/repair-jobs.ts";
import { requestSweep, runSweepJob } from "#/lib/workflows/sweep/sweep.ts";
import { syncPull } from "#/lib/workflows/sync/sync-pull.ts";
import { routeStoredDeliveries } from "./webhooks/ingest.ts";

/** Iterations mostly wait for the model. One account gets at most half the slots, so that it cannot starve the rest. */
const QUEUE_CONCURRENCY = { sync: 8, iterate: 8, iteratePerAccount: 4, probe: 2, explain: 2, notify: 4 };

/** After a restore or lost webhooks, only a sweep finds pending work, so a partially failed sweep is retried early. */
const SWEEP_RETRY_MS = 1_000;

/** Each step of a job calls `getServices`, so that it runs with the current settings. */
export async function startWorker(getServices: () => Services): Promise<void> {
  const { db, jobs, now } = getServices();
  await jobs.startWorker("sync", { concurrency: QUEUE_CONCURRENCY.sync }, (pullId, signal) =>
    syncPull(getServices(), pullId, signal),
  );
  await jobs.startWorker(
    "iterate",
    {
      concurrency: QUEUE_CONCURRENCY.iterate,
      groupConcurrency: QUEUE_CONCURRENCY.iteratePerAccount,
      onCrashLoop: (pullId) => endCrashedIteration(getServices(), pullId),
    },
    async (pullId, signal) => {
      await runIterationJob(getServices(), pullId, signal);
      await notifyMonthlyLimit(getServices(), await loadPullContext(db, pullId));
      await resumeWaitingIterations(getServices(), pullId);
    },
  );
  await jobs.startWorker("probe", { concurrency: QUEUE_CONCURRENCY.probe }, (pullId, signal) =>
    runProbeJob(getServices(), pullId, signal),
  );
  await jobs.startWorker("explain", { concurrency: QUEUE_CONCURRENCY.explain }, (pullId, signal) =>
    runExplainJob(getServices(), pullId, signal),
  );
  await jobs.startWorker("notify", { concurrency: QUEUE_CONCURRENCY.notify }, (notificationId, signal) =>
    deliverNotification(getServices(), notificationId, signal),
  );
  let failedSweepCount = 0;
  await jobs.startWorker("sweep", { concurrency: 2 }, async (key, signal) => {
    if (key === RECOVERY_KEY) return runRecoveryJob(getServices());
    await repairMissingJobs(getServices());
    await routeStoredDeliveries(getServices());
    try {
      const { hasTransientError } = await runSweepJob(getServices());
      failedSweepCount = hasTransientError ? failedSweepCount + 1 : 0;
    } catch (error) {
      // The App itself is rate-limited, so retry at `error.retryAt`. The job's backoff would retry within a second.
      if (error instanceof GitHubRateLimitError) return requestSweep(getServices(), db, error.retryAt);
      throw error;
    }
    while (!signal.aborted && (await aggregateDailyMetrics(db)));
    const intervalMs = getServices().sweepSeconds * 1000;
    const delayMs =
      failedSweepCount > 0 ? computeBackoffMs(failedSweepCount - 1, SWEEP_RETRY_MS, intervalMs) : intervalMs;
    await requestSweep(getServices(), db, new Date(now().getTime() + delayMs));
  });
  await requestSweep(getServices(), db);
  await jobs.enqueue(db, "sweep", RECOVERY_KEY);
}
