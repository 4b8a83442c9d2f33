import { desc, eq, exists, lt, max, min, or, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { delivery, missedDelivery } from "#/db/schema/index.ts";
import { isWebhookDelivery } from "./deliveries.ts";

export type MissedDeliveryRow = typeof missedDelivery.$inferSelect;

const ROWS_PER_STATEMENT = 1000;

export async function insertMissedDeliveries(
  db: Db,
  rows: (typeof missedDelivery.$inferInsert)[],
): Promise<void> {
  for (let offset = 0; offset < rows.length; offset += ROWS_PER_STATEMENT)
    await db
      .insert(missedDelivery)
      .values(rows.slice(offset, offset + ROWS_PER_STATEMENT))
      .onConflictDoNothing();
}

/** Deletes the rows whose delivery has arrived or that failed before `failedBefore`. */
export async function pruneMissedDeliveries(db: Db, failedBefore: Date): Promise<void> {
  const hasArrived = exists(
    db.select({ id: delivery.id }).from(delivery).where(eq(delivery.guid, missedDelivery.guid)),
  );
  await db.delete(missedDelivery).where(or(hasArrived, lt(missedDelivery.failedAt, failedBefore)));
}

/** Lists the deliveries requested fewer than `maxRequestCount` times, least recently requested first. */
export function listMissedDeliveries(
  db: Db,
  maxRequestCount: number,
  maxRowCount: number,
): Promise<MissedDeliveryRow[]> {
  return db
    .select()
    .from(missedDelivery)
    .where(lt(missedDelivery.redeliveryCount, maxRequestCount))
    .orderBy(sql`${missedDelivery.redeliveryRequestedAt} nulls first`, missedDelivery.failedAt)
    .limit(maxRowCount);
}

export async function recordRedeliveryRequest(
  db: Db,
  guid: string,
  columns: Pick<MissedDeliveryRow, "redeliveryRequestedAt" | "redeliveryCount">,
): Promise<void> {
  await db.update(missedDelivery).set(columns).where(eq(missedDelivery.guid, guid));
}

export async function findLastArrivalTime(db: Db): Promise<Date | undefined> {
  const [row] = await db
    .select({ receivedAt: delivery.receivedAt })
    .from(delivery)
    .where(isWebhookDelivery)
    .orderBy(desc(delivery.id))
    .limit(1);
  return row?.receivedAt;
}

export type OutageTimes = { firstFailedAt: Date | null; lastRequestedAt: Date | null };

/** Aggregates the missed deliveries that were requested fewer than `maxRequestCount` times. */
export async function loadOutageTimes(db: Db, maxRequestCount: number): Promise<OutageTimes> {
  const [outageTimes] = await db
    .select({
      firstFailedAt: min(missedDelivery.failedAt),
      lastRequestedAt: max(missedDelivery.redeliveryRequestedAt),
    })
    .from(missedDelivery)
    .where(lt(missedDelivery.redeliveryCount, maxRequestCount));
  return outageTimes as OutageTimes;
}
