import * as z from "zod";
import {
  findLastArrivalTime,
  insertMissedDeliveries,
  listMissedDeliveries,
  loadOutageTimes,
  type MissedDeliveryRow,
  pruneMissedDeliveries,
  recordRedeliveryRequest,
} from "#/db/queries/missed-deliveries.ts";
import { findSetting, upsertSetting } from "#/db/queries/settings.ts";
import type { DeliveryAttempt } from "#/lib/adapters/github/deliveries.ts";
import { GitHubClientError, GitHubRateLimitError } from "#/lib/adapters/github/errors.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { getNextRedeliveryTime, MIN_REDELIVERY_DELAY_MS } from "./redelivery-backoff.ts";
import { requestSweep } from "./sweep.ts";

/** The job key of delivery recovery on the `sweep` queue. */
export const RECOVERY_KEY = 1;

/** Reading GitHub's delivery log costs one request, whereas a sweep costs one per repository. */
const POLLS_PER_SWEEP = 20;
const MIN_INTERVAL_SECONDS = 15;
/** The maximum interval between sweeps while the webhook URL is unreachable. */
const POLLING_INTERVAL_MS = 60_000;

const CURSOR_SETTING_KEY = "deliveries_read_up_to";
const GITHUB_RETENTION_MS = 3 * 24 * 60 * 60_000;
/** Covers clock skew, and attempts that appear in GitHub's log later than their timestamp. */
const OVERLAP_MS = 2 * 60_000;
/** A redelivery of the same body would get the same status. */
const NON_RETRYABLE_STATUSES = [400, 413];
/** A delivery that fails this often while others succeed is rejected for its content, for example by a firewall. */
const MAX_REDELIVERY_COUNT = 10;
const REDELIVERY_BATCH_SIZE = 50;

export async function runRecoveryJob(services: Services): Promise<void> {
  const { db, jobs, now, acceptsWebhooks, sweepSeconds } = services;
  const idleIntervalMs = Math.max(sweepSeconds / POLLS_PER_SWEEP, MIN_INTERVAL_SECONDS) * 1000;
  const nextRunAt = acceptsWebhooks
    ? await recoverDeliveries(services).catch((error) =>
        error instanceof GitHubRateLimitError ? error.retryAt : Promise.reject(error),
      )
    : null;
  await jobs.enqueue(db, "sweep", RECOVERY_KEY, {
    dueAt: nextRunAt ?? new Date(now().getTime() + idleIntervalMs),
  });
}

/**
 * Requests redelivery of failed webhooks, which GitHub does not retry. The sweep cannot detect a click on
 * "Re-run", the head at which a label was added, or a revoked authorization. Returns the next run time, or null if
 * no delivery is missing.
 */
export async function recoverDeliveries(services: Services): Promise<Date | null> {
  const { db, now } = services;
  await recordFailedDeliveries(services);
  await pruneMissedDeliveries(db, new Date(now().getTime() - GITHUB_RETENTION_MS));

  const [missedDeliveries, lastArrivalAt] = await Promise.all([
    listMissedDeliveries(db, MAX_REDELIVERY_COUNT, REDELIVERY_BATCH_SIZE),
    findLastArrivalTime(db),
  ]);
  const retryableDeliveries = missedDeliveries.filter(
    ({ redeliveryRequestedAt }) =>
      !redeliveryRequestedAt || (lastArrivalAt && redeliveryRequestedAt < lastArrivalAt),
  );
  for (const row of retryableDeliveries) await requestRedelivery(services, row, row.redeliveryCount + 1);
  if (retryableDeliveries.length > 0) return new Date(now().getTime() + MIN_REDELIVERY_DELAY_MS);
  return missedDeliveries[0] ? handleUnreachableUrl(services, missedDeliveries[0]) : null;
}

/**
 * Handles the case that no delivery has arrived since the last redelivery requests: redelivers `probeDelivery` with
 * backoff, and returns the next poll time.
 */
async function handleUnreachableUrl(services: Services, probeDelivery: MissedDeliveryRow): Promise<Date> {
  const { db, now } = services;
  const nowMs = now().getTime();
  await requestSweep(services, db, new Date(nowMs + POLLING_INTERVAL_MS));
  const delayMs = getNextRedeliveryTime(await loadOutageTimes(db, MAX_REDELIVERY_COUNT)) - nowMs;
  // One redelivery tests whether the URL is reachable again. It does not count toward `MAX_REDELIVERY_COUNT`.
  if (delayMs <= 0) await requestRedelivery(services, probeDelivery, probeDelivery.redeliveryCount);
  return new Date(
    nowMs + Math.min(delayMs > 0 ? delayMs : MIN_REDELIVERY_DELAY_MS, MIN_INTERVAL_SECONDS * 1000),
  );
}

async function recordFailedDeliveries({ db, github, now }: Services): Promise<void> {
  const storedCursor = await findSetting(db, CURSOR_SETTING_KEY);
  const nextCursor = { at: now().toISOString() };
  // Without a cursor the database is new, and earlier deliveries belong to the backlog.
  const cursor = z.object({ at: z.coerce.date() }).safeParse(storedCursor).data?.at;
  const attempts = cursor ? await github.listAttemptsSince(new Date(cursor.getTime() - OVERLAP_MS)) : [];
  const failedAttempts = attempts
    .filter(isRetryableFailure)
    .map(({ id, guid, deliveredAt }) => ({ guid, attemptId: id, failedAt: deliveredAt }));
  await insertMissedDeliveries(db, failedAttempts);
  await upsertSetting(db, CURSOR_SETTING_KEY, nextCursor);
}

function isRetryableFailure({ status }: DeliveryAttempt): boolean {
  return (status < 200 || status > 299) && !NON_RETRYABLE_STATUSES.includes(status);
}

async function requestRedelivery(
  { db, github, log, now }: Services,
  { guid, attemptId }: MissedDeliveryRow,
  redeliveryCount: number,
): Promise<void> {
  const redeliveryRequestedAt = now();
  await github.redeliver(attemptId).catch((err: unknown) => {
    if (!(err instanceof GitHubClientError)) throw err;
    log.warn({ err, guid }, "GitHub rejected a redelivery request");
  });
  await recordRedeliveryRequest(db, guid, { redeliveryRequestedAt, redeliveryCount });
}
