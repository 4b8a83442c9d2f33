import { findNotification, recordNotificationAttempt } from "#/db/queries/notifications.ts";
import { loadPullContext } from "#/db/queries/pull-history.ts";
import { validateAddress } from "#/lib/adapters/outgoing-webhooks/address.ts";
import { type PostResult, postWebhook } from "#/lib/adapters/outgoing-webhooks/post.ts";
import { computeBackoffMs } from "#/lib/concurrency/backoff.ts";
import { WEBHOOK_EVENTS } from "#/lib/domain/notifications/payloads.ts";
import type { PolicyLayerName } from "#/lib/domain/policy/layers.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";
import { MONTHLY_LIMIT_WEBHOOK_EVENT } from "#/lib/engine/budget/monthly-alert.ts";
import type { Services } from "#/lib/workflows/services.ts";
import type { ChannelScope } from "./address-store.ts";

const SIGNED_EVENTS: string[] = [...WEBHOOK_EVENTS, MONTHLY_LIMIT_WEBHOOK_EVENT];
const RETRY_WINDOW_MS = 24 * 60 * 60_000;
const MAX_BACKOFF_MS = 30 * 60_000;

/**
 * Sends notification `notificationId`. The job runs on a separate queue, so an unavailable receiver delays no review.
 */
export async function deliverNotification(
  { db, jobs, log, now, findChannelAddress }: Services,
  notificationId: number,
  signal: AbortSignal,
): Promise<void> {
  const row = await findNotification(db, notificationId);
  if (row?.status !== "pending") return;

  const { repository } = await loadPullContext(db, row.pullId);
  const address = await findChannelAddress(row.channel, getChannelScope(row.layer, repository));
  const addressError = validateAddress(address, SIGNED_EVENTS.includes(row.event));
  const postResult: PostResult =
    address && !addressError
      ? await postWebhook(address, { id: row.deliveryId, event: row.event, body: row.body }, signal)
      : {
          outcome: "rejected",
          error: address
            ? `The channel's ${addressError?.field} ${addressError?.message}`
            : "The channel has no address",
        };
  const attemptCount = row.attempts + 1;
  if (postResult.outcome === "sent") {
    await recordNotificationAttempt(db, notificationId, {
      status: "sent",
      attempts: attemptCount,
      error: null,
      sentAt: now(),
    });
    return;
  }

  const willRetry =
    postResult.outcome === "retry" && now().getTime() - row.createdAt.getTime() < RETRY_WINDOW_MS;
  log.warn(
    { channel: row.channel, event: row.event, attempts: attemptCount, willRetry },
    `A notification was not delivered. ${postResult.error}`,
  );
  await recordNotificationAttempt(db, notificationId, {
    status: willRetry ? "pending" : "failed",
    attempts: attemptCount,
    error: postResult.error,
  });
  if (!willRetry) return;
  const retryAt = new Date(now().getTime() + computeBackoffMs(row.attempts, 1000, MAX_BACKOFF_MS));
  await jobs.enqueue(db, "notify", notificationId, { dueAt: postResult.retryAt ?? retryAt });
}

/**
 * A channel resolves only in the scope of the `layer` that defines it, so an admin cannot use another scope's address.
 */
function getChannelScope(layer: PolicyLayerName, { id, accountId }: RepositoryRow): ChannelScope | null {
  if (layer === "instance") return null;
  return layer === "account" ? { kind: "account", id: accountId } : { kind: "repository", id };
}
