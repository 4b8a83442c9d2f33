import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { createTimestampColumn } from "./columns.ts";

/** A failed webhook delivery, kept until it arrives or GitHub's retention period ends. */
export const missedDelivery = pgTable("missed_delivery", {
  guid: text().primaryKey(),
  /** Stored as text, because the id can exceed 2^53. */
  attemptId: text().notNull(),
  failedAt: createTimestampColumn().notNull(),
  redeliveryCount: integer().notNull().default(0),
  redeliveryRequestedAt: createTimestampColumn(),
});
