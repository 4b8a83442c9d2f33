import { sql } from "drizzle-orm";
import { index, integer, jsonb, pgTable, text, unique } from "drizzle-orm/pg-core";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";
import type { EffectStatus, ReviewMetadata } from "#/lib/domain/records/effect.ts";
import {
  createBigintColumn,
  createCreatedAtColumn,
  createIdentityColumn,
  createTimestampColumn,
} from "./columns.ts";
import { createPullIdColumn } from "./pulls.ts";

/**
 * A write to GitHub, stored before it is sent. `attempts` counts the send attempts with an inconclusive result, and
 * `shas` lists the commits that a `create-commits` write created.
 */
export const effect = pgTable(
  "effect",
  {
    id: createIdentityColumn(),
    pullId: createPullIdColumn(),
    /** The idempotency key. */
    key: text().notNull(),
    status: text().$type<EffectStatus>().notNull(),
    write: jsonb().$type<GitHubWrite>().notNull(),
    reviewMetadata: jsonb().$type<ReviewMetadata>(),
    /** The login of the user who approved the write while it was held. */
    releasedBy: text(),
    githubId: createBigintColumn(),
    shas: jsonb().$type<string[]>(),
    error: text(),
    errorCode: text().$type<"branch_moved">(),
    attempts: integer().notNull().default(0),
    /** The start of the sending worker's lease. */
    claimedAt: createTimestampColumn(),
    createdAt: createCreatedAtColumn(),
    sentAt: createTimestampColumn(),
  },
  (table) => [
    unique().on(table.pullId, table.key),
    index("effect_held_index").on(table.pullId).where(sql`status = 'held'`),
    index("effect_pending_index").on(table.pullId).where(sql`status = 'pending'`),
  ],
);

/** The full version of a text that was truncated for GitHub. */
export const longText = pgTable("long_text", {
  key: text().primaryKey(),
  pullId: createPullIdColumn(),
  text: text().notNull(),
});

/** The times of an installation's recent writes to GitHub, newest first. */
export const writeRateLimit = pgTable("write_turns", {
  installationId: createBigintColumn().primaryKey(),
  takenAt: createTimestampColumn().array().notNull(),
});
