import { index, integer, pgTable, text, unique, uuid } from "drizzle-orm/pg-core";
import type { PolicyLayerName } from "#/lib/domain/policy/layers.ts";
import { createCreatedAtColumn, createIdentityColumn, createTimestampColumn } from "./columns.ts";
import { createPullIdColumn } from "./pulls.ts";

/** One message for one channel, and the log of its delivery. `attempts` counts the delivery attempts. */
export const notification = pgTable(
  "notification",
  {
    id: createIdentityColumn(),
    /** The ID is constant across retries, so that a receiver can deduplicate. */
    deliveryId: uuid().notNull().defaultRandom(),
    pullId: createPullIdColumn(),
    key: text().notNull(),
    channel: text().notNull(),
    /** The layer of the policy that named the channel. */
    layer: text().$type<PolicyLayerName>().notNull().default("instance"),
    event: text().notNull(),
    body: text().notNull(),
    status: text().$type<"pending" | "sent" | "failed">().notNull().default("pending"),
    attempts: integer().notNull().default(0),
    error: text(),
    createdAt: createCreatedAtColumn(),
    sentAt: createTimestampColumn(),
  },
  (table) => [
    unique().on(table.pullId, table.key, table.channel),
    index().on(table.createdAt, table.id),
    index().on(table.status, table.createdAt, table.id),
  ],
);
