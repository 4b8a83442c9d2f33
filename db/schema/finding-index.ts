import { index, pgTable, text } from "drizzle-orm/pg-core";
import { createBigintColumn, createTimestampColumn } from "./columns.ts";
import { finding } from "./findings.ts";

/** Derived from findings and their pull requests, so that a search reads one narrow table. Trials are excluded. */
export const findingIndex = pgTable(
  "finding_index",
  {
    findingId: createBigintColumn()
      .primaryKey()
      .references(() => finding.id, { onDelete: "cascade" }),
    repositoryId: createBigintColumn().notNull(),
    /** When the iteration that raised the finding was queued. */
    raisedAt: createTimestampColumn().notNull(),
    /** The result of `listFacetKeys`. */
    keys: text().array().notNull(),
  },
  (table) => [
    index().on(table.raisedAt, table.findingId),
    index().on(table.repositoryId, table.raisedAt, table.findingId),
    index().using("gin", table.keys).with({ fastupdate: false }),
  ],
);
