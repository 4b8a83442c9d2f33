import { upsertDeliveries } from "#/db/queries/deliveries.ts";
import { updateLastEventTimes } from "#/db/queries/repositories.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { findPendingRetry } from "#/lib/domain/pull/retry.ts";
import { type DeliveryOutcome, SYNC_EVENT } from "#/lib/domain/records/delivery.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import type { Services } from "#/lib/workflows/services.ts";

/** Adds the `outcome` of a sync without a webhook delivery to Activity. `loadedState` is the state before that sync. */
export async function recordSyncWithoutDelivery(
  { db, now }: Services,
  { pull, repository }: PullContext,
  loadedState: PullState,
  outcome: DeliveryOutcome,
): Promise<void> {
  if (outcome.outcomeCode !== "acted") return;
  const action = findPendingRetry(loadedState)?.hasRecovered ? "retry" : "poll";
  const payload = { repository: { id: repository.id } };
  await upsertDeliveries(db, [
    { guid: crypto.randomUUID(), event: SYNC_EVENT, action, payload, pullId: pull.id, ...outcome },
  ]);
  if (action === "poll") await updateLastEventTimes(db, [repository], now());
}
