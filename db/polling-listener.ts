import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "postgres";
import type { Database } from "./database.ts";

const POLL_INTERVAL_MS = 250;
const LEASE_RENEWAL_INTERVAL_MS = 30_000;

type Subscription = { channel: string; onNotify(payload: string): void };
type PollResult = { snapshot: string; messages: { channel: string; payload: string }[] };

export type PollingListener = Pick<Database, "listen"> & { stop(): void };

/**
 * Replaces LISTEN, which needs a dedicated session and so receives nothing behind a pooler in transaction mode.
 * Publishers store their messages only while the lease is valid, so an instance with no pooler stores none.
 */
export function createPollingListener(pool: Sql): PollingListener {
  const subscriptions = new Set<Subscription>();
  const stopController = new AbortController();
  let startPromise: Promise<void> | undefined;

  async function startPolling(): Promise<void> {
    await renewLease(pool);
    void pollUntilStopped((await pollMessages(pool, null)).snapshot);
  }

  async function pollUntilStopped(snapshot: string): Promise<void> {
    let renewedAtMs = performance.now();
    while (!stopController.signal.aborted) {
      try {
        await sleep(POLL_INTERVAL_MS, undefined, { signal: stopController.signal });
        if (performance.now() - renewedAtMs > LEASE_RENEWAL_INTERVAL_MS) {
          await renewLease(pool);
          renewedAtMs = performance.now();
        }
        const pollResult = await pollMessages(pool, snapshot);
        snapshot = pollResult.snapshot;
        for (const { channel, payload } of pollResult.messages)
          for (const subscription of subscriptions)
            if (subscription.channel === channel) subscription.onNotify(payload);
      } catch {
        // The next poll starts from the same snapshot, so no message is lost. The job queue logs a database outage.
      }
    }
  }

  return {
    async listen(channel, onNotify) {
      startPromise ??= startPolling().catch((error: unknown) => {
        startPromise = undefined;
        throw error;
      });
      await startPromise;
      const subscription = { channel, onNotify };
      subscriptions.add(subscription);
      return async () => void subscriptions.delete(subscription);
    },
    stop: () => stopController.abort(),
  };
}

/** Extends the polling lease, and deletes the messages that are older than the lease duration. */
async function renewLease(pool: Sql): Promise<void> {
  await pool`
    insert into tribunal_pubsub.lease (expires_at) values (now() + interval '5 minutes')
    on conflict (id) do update set expires_at = excluded.expires_at`;
  await pool`delete from tribunal_pubsub.message where created_at < now() - interval '5 minutes'`;
}

/**
 * Reads the messages committed after `previousSnapshot`. A cursor on `id` would skip a transaction that commits out of
 * order.
 */
async function pollMessages(pool: Sql, previousSnapshot: string | null): Promise<PollResult> {
  const [pollResult] = await pool<[PollResult]>`
    select pg_current_snapshot()::text as snapshot,
      coalesce(json_agg(json_build_object('channel', channel, 'payload', payload) order by id), '[]') as messages
    from tribunal_pubsub.message
    where transaction_id >= pg_snapshot_xmin(${previousSnapshot}::text::pg_snapshot)
      and not pg_visible_in_snapshot(transaction_id, ${previousSnapshot}::text::pg_snapshot)`;
  return pollResult;
}
