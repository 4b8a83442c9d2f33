import { date, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { ReviewMetrics } from "#/lib/domain/insights/metrics.ts";
import { createBigintColumn } from "./columns.ts";
import { repository } from "./repositories.ts";

/** Derived from iterations, findings and model calls, so that a chart reads one row per day. Days are UTC. */
export const dailyMetrics = pgTable(
  "daily_figures",
  {
    repositoryId: createBigintColumn()
      .notNull()
      .references(() => repository.id),
    day: date().notNull(),
    /** The cumulative total through this day. The total of a range is the difference between two rows. */
    toDate: jsonb().$type<ReviewMetrics>().notNull(),
    // The review counts by result and the cost in micro-dollars for this day only, as columns that Postgres can sum
    // quickly.
    approved: integer().notNull(),
    commented: integer().notNull(),
    blocked: integer().notNull(),
    incomplete: integer().notNull(),
    cost: createBigintColumn().notNull(),
    /** Each review's duration bucket index, followed by a space. */
    durations: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.repositoryId, table.day] })],
);
