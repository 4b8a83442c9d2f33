import { and, eq, gt, inArray, isNull, ne, or, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { defineListQuery, defineQuery, type Placeholders } from "#/db/query-template.ts";
import { delivery } from "#/db/schema/index.ts";
import { type DeliveryOutcome, SYNC_EVENT } from "#/lib/domain/records/delivery.ts";

export type NewDelivery = Omit<typeof delivery.$inferInsert, "receivedAt">;

/** Routing gives every delivery a pull request or an outcome. */
const isUnrouted = and(isNull(delivery.pullId), isNull(delivery.outcome));

export const isWebhookDelivery = ne(delivery.event, SYNC_EVENT);

const selectGuids = defineListQuery((db, guids) =>
  db.select({ guid: delivery.guid }).from(delivery).where(inArray(delivery.guid, guids)),
);

export async function findStoredGuids(db: Db, guids: string[]): Promise<Set<string>> {
  const rows = await selectGuids(db, guids);
  return new Set(rows.map(({ guid }) => guid));
}

/**
 * Inserts `rows`, which must have distinct GUIDs. A stored delivery is updated only if it is not routed yet. The rows
 * are one parameter, because Drizzle takes longer to build a list of values than Postgres takes to insert it.
 */
export async function upsertDeliveries(db: Db, rows: NewDelivery[]): Promise<void> {
  await db.execute(sql`
    insert into ${delivery} (guid, event, action, payload, pull_id, labeling, outcome, outcome_code, iteration_number)
    select * from jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) as incoming(
      guid text, event text, action text, payload jsonb, "pullId" bigint, labeling jsonb,
      outcome text, "outcomeCode" text, "iterationNumber" int
    )
    on conflict (guid) do update
    set pull_id = excluded.pull_id, outcome = excluded.outcome, outcome_code = excluded.outcome_code
    where ${isUnrouted}`);
}

export function listUnroutedDeliveries(db: Db): Promise<Pick<NewDelivery, "guid" | "event" | "payload">[]> {
  const { id, guid, event, payload } = delivery;
  return db.select({ guid, event, payload }).from(delivery).where(isUnrouted).orderBy(id);
}

const selectRecentDeliveries = defineQuery(
  (db, { pullId, receivedAfter }: Placeholders<{ pullId: number; receivedAfter: Date }>) => {
    const isRecent = gt(delivery.receivedAt, sql.param(receivedAfter, delivery.receivedAt));
    return db
      .select()
      .from(delivery)
      .where(and(eq(delivery.pullId, pullId), isWebhookDelivery, or(isNull(delivery.outcome), isRecent)))
      .orderBy(delivery.id);
  },
);

/**
 * Lists the deliveries of `pullId` that have no outcome yet or that were received later than `receivedAfter`, oldest
 * first.
 */
export function listRecentDeliveries(
  db: Db,
  pullId: number,
  receivedAfter: Date,
): Promise<(typeof delivery.$inferSelect)[]> {
  return selectRecentDeliveries(db, { pullId, receivedAfter });
}

/** Returns the payload of the `opened` delivery of `pullId`, or undefined if none is stored. */
export async function findOpenedPayload(db: Db, pullId: number): Promise<unknown> {
  const [row] = await db
    .select({ payload: delivery.payload })
    .from(delivery)
    .where(and(eq(delivery.pullId, pullId), eq(delivery.action, "opened")));
  return row?.payload;
}

export async function setDeliveryOutcome(db: Db, ids: number[], outcome: DeliveryOutcome): Promise<void> {
  if (ids.length > 0) await db.update(delivery).set(outcome).where(inArray(delivery.id, ids));
}
