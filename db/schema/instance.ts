import { boolean, index, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import {
  createBigintColumn,
  createCreatedAtColumn,
  createIdentityColumn,
  createTimestampColumn,
} from "./columns.ts";

/** The hashed key of a setup link, which authorizes claiming the instance. A claim deletes all links. */
export const setupLink = pgTable("setup_link", {
  hash: text().primaryKey(),
  expiresAt: createTimestampColumn().notNull(),
});

/** An audit log entry for a change to the instance. It never contains a secret. */
export const instanceEvent = pgTable(
  "instance_event",
  {
    id: createIdentityColumn(),
    actor: text().notNull(),
    description: text().notNull(),
    createdAt: createCreatedAtColumn(),
  },
  (table) => [index().on(table.createdAt, table.id)],
);

/** The destination of a channel in an account's or a repository's policy. */
export const channelAddress = pgTable(
  "channel_address",
  {
    scope: text().$type<"account" | "repository">().notNull(),
    scopeId: createBigintColumn().notNull(),
    name: text().notNull(),
    /** The encrypted URL and signing secret. */
    sealed: text().notNull(),
    hasSecret: boolean().notNull(),
    author: text().notNull(),
    storedAt: createCreatedAtColumn(),
  },
  (table) => [primaryKey({ columns: [table.scope, table.scopeId, table.name] })],
);
