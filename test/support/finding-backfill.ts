import { listKnownMigrations } from "#/db/connection/catalog.ts";

/** Returns the migration statements that backfill `finding_index` and the finding counts in `daily_figures`. */
export function listFindingBackfillStatements(): string[] {
  const { sql } = listKnownMigrations().find(({ sql }) =>
    sql.join().includes('CREATE TABLE "finding_index"'),
  );
  return sql.filter((statement) => /INSERT INTO|UPDATE "daily_figures"/.test(statement));
}
