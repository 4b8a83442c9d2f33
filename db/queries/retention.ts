import { and, eq, inArray, isNotNull, isNull, lt, notInArray, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { delivery, iteration, modelCall, pull } from "#/db/schema/index.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";
import { isWebhookDelivery } from "./deliveries.ts";
import { markTranscriptsExpired } from "./iterations.ts";

/** The batches are small, because each statement blocks the embedded database. */
const DELIVERY_BATCH_SIZE = 2000;
const TRANSCRIPT_BATCH_SIZE = 20;

/**
 * Deletes one batch of deliveries received before `cutoffTime`, and returns the deleted row count. Retains label
 * deliveries until the merge, because only they record the labeled head, and retains the newest webhook delivery, which
 * records when the last webhook arrived.
 */
export async function deleteExpiredDeliveries(db: Db, cutoffTime: Date): Promise<number> {
  const expiredIds = db
    .select({ id: delivery.id })
    .from(delivery)
    .leftJoin(pull, eq(pull.id, delivery.pullId))
    .where(
      and(
        lt(delivery.receivedAt, cutoffTime),
        isNotNull(delivery.outcome),
        or(isNull(delivery.labeling), isNull(pull.id), eq(pull.state, "merged")),
        sql`${delivery.id} is distinct from (select max(id) from ${delivery} where ${isWebhookDelivery})`,
      ),
    )
    .limit(DELIVERY_BATCH_SIZE);
  return (await db.delete(delivery).where(inArray(delivery.id, expiredIds)).returning({ id: delivery.id }))
    .length;
}

/**
 * Clears the transcripts of one batch of iterations that ended before `cutoffTime`. The `model_call` rows remain as the
 * cost ledger.
 */
export function expireTranscripts(db: Db, cutoffTime: Date, now: Date): Promise<number> {
  return db.transaction(async (tx) => {
    const rows = await tx
      .select({ id: iteration.id })
      .from(iteration)
      .innerJoin(pull, eq(pull.id, iteration.pullId))
      .where(
        and(
          isNull(iteration.transcriptExpiredAt),
          lt(iteration.endedAt, cutoffTime),
          buildNotResumableFilter(tx),
        ),
      )
      .limit(TRANSCRIPT_BATCH_SIZE)
      .for("no key update", { of: iteration, skipLocked: true });
    const ids = rows.map(({ id }) => id);
    await markTranscriptsExpired(tx, ids, now);
    await tx.update(modelCall).set({ prompt: "[]", answer: null }).where(inArray(modelCall.iterationId, ids));
    return ids.length;
  });
}

/** A retry at the same head replays the responses of an unfinished attempt, so those responses must be retained. */
function buildNotResumableFilter(db: Db): SQL | undefined {
  const activePullIds = db
    .select({ id: iteration.pullId })
    .from(iteration)
    .where(inArray(iteration.status, ACTIVE_STATUSES));
  return and(
    notInArray(pull.id, activePullIds),
    or(eq(iteration.status, "complete"), sql`${pull.state} <> 'open' or ${pull.head} <> ${iteration.head}`),
  );
}
