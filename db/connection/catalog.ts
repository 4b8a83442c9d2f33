import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type SQL, sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import type { Db } from "#/db/database.ts";
import { MIGRATIONS_DIRECTORY } from "#/db/open.ts";

// Catalog queries, for code that must work with the schema of any release.

export type CatalogColumn = { name: string; type: string; sequence: string | null };

/** postgres.js returns an array, and PGlite returns `{ rows }`. */
export async function queryRows<Row>(db: Db, query: SQL): Promise<Row[]> {
  const result = (await db.execute(query)) as Row[] | { rows: Row[] };
  return Array.isArray(result) ? result : result.rows;
}

export async function readPostgresVersion(db: Db): Promise<string> {
  const [row] = await queryRows<{ server_version: string }>(db, sql`show server_version`);
  return row?.server_version.split(" ")[0] ?? "";
}

export async function hasTable(db: Db, name: string): Promise<boolean> {
  return (await queryRows(db, sql`select where to_regclass(${name}) is not null`)).length > 0;
}

/** Lists the columns of `table`, excluding generated columns. */
export function listWritableColumns(db: Db, table: string): Promise<CatalogColumn[]> {
  return queryRows(
    db,
    sql`select attname as name, format_type(atttypid, atttypmod) as type,
          pg_get_serial_sequence(attrelid::regclass::text, attname) as sequence
        from pg_attribute
        where attrelid = quote_ident(${table})::regclass and attnum > 0 and not attisdropped and attgenerated = ''
        order by attnum`,
  );
}

export function listKnownMigrations(): MigrationMeta[] {
  return readMigrationFiles({ migrationsFolder: MIGRATIONS_DIRECTORY });
}

/** Returns each migration's creation timestamp, which is its identifier. */
export async function listAppliedMigrations(db: Db): Promise<number[]> {
  if (!(await hasTable(db, "drizzle.__drizzle_migrations"))) return [];
  const rows = await queryRows<{ created_at: string }>(
    db,
    sql`select created_at::text from drizzle.__drizzle_migrations migration order by migration.created_at`,
  );
  return rows.map((row) => Number(row.created_at));
}

/** Returns false if `migrations` includes one from a later release. */
export function areMigrationsKnown(migrations: number[]): boolean {
  const bundledMigrations = listKnownMigrations();
  return migrations.every((timestamp, index) => bundledMigrations[index]?.folderMillis === timestamp);
}

/** Lists Tribunal's tables after `migrationCount` migrations. The database can also contain unrelated tables. */
export function listTablesAfterMigrations(migrationCount: number): string[] {
  if (migrationCount === 0) return [];
  const snapshotPath = join(
    MIGRATIONS_DIRECTORY,
    "meta",
    `${String(migrationCount - 1).padStart(4, "0")}_snapshot.json`,
  );
  const snapshot: { tables: Record<string, { name: string }> } = JSON.parse(
    readFileSync(snapshotPath, "utf8"),
  );
  return Object.values(snapshot.tables).map(({ name }) => name);
}
