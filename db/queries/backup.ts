import { type SQL, sql } from "drizzle-orm";
import type { MigrationMeta } from "drizzle-orm/migrator";
import { type CatalogColumn, listWritableColumns, queryRows } from "#/db/connection/catalog.ts";
import type { Db } from "#/db/database.ts";

/** A table row whose values are in Postgres's text format. */
export type TextRow = (string | null)[];

/** `counters` holds the last value that each identity column generated. */
type TableHeader = { table: string; columns: string[]; counters: Record<string, string> };

/** The batch is small, because one row can contain a 1 MB brief. */
const FETCH_BATCH_SIZE = sql.raw("200");

export async function setIsoDateStyle(tx: Db): Promise<void> {
  await tx.execute(sql`set local datestyle = 'ISO'`);
}

export async function loadTableHeader(tx: Db, table: string): Promise<TableHeader> {
  const columns = await listWritableColumns(tx, table);
  const lastValueByColumn: Record<string, string> = {};
  for (const { name, sequence } of columns) {
    if (!sequence) continue;
    const [row] = await queryRows<{ last_value: string }>(
      tx,
      sql`select last_value::text from ${sql.raw(sequence)} where is_called`,
    );
    if (row) lastValueByColumn[name] = row.last_value;
  }
  return { table, columns: columns.map(({ name }) => name), counters: lastValueByColumn };
}

/** Yields the `columns` of `table` in batches of rows, each row a `TextRow` encoded as JSON. */
export async function* readTableAsJson(tx: Db, table: string, columns: string[]): AsyncGenerator<string[]> {
  const columnValuesSql = sql.join(
    columns.map((name) => sql`${sql.identifier(name)}::text`),
    sql`, `,
  );
  await tx.execute(
    sql`declare backup no scroll cursor for select to_json(array[${columnValuesSql}])::text as line from ${sql.identifier(table)}`,
  );
  for (;;) {
    const rows = await queryRows<{ line: string }>(tx, sql`fetch ${FETCH_BATCH_SIZE} from backup`);
    if (rows.length === 0) break;
    yield rows.map(({ line }) => line);
  }
  await tx.execute(sql`close backup`);
}

export async function hasRows(db: Db, table: string): Promise<boolean> {
  return (await queryRows(db, sql`select from ${sql.identifier(table)} limit 1`)).length > 0;
}

export async function lockTables(tx: Db, tables: string[]): Promise<void> {
  await tx.execute(sql`lock table ${joinIdentifiers(tables)}`);
}

export async function dropTables(tx: Db, tables: string[]): Promise<void> {
  await tx.execute(sql`drop table ${joinIdentifiers(tables)}`);
}

export async function analyzeTables(tx: Db, tables: string[]): Promise<void> {
  await tx.execute(sql`analyze ${joinIdentifiers(tables)}`);
}

export async function applyMigrations(tx: Db, migrations: MigrationMeta[]): Promise<void> {
  for (const statement of migrations.flatMap((migration) => migration.sql))
    await tx.execute(sql.raw(statement));
}

/**
 * Drops the foreign keys of `tables`, so that they can be loaded in any order. The returned function recreates the
 * keys, which validates every row.
 */
export async function dropForeignKeys(tx: Db, tables: string[]): Promise<() => Promise<void>> {
  const foreignKeys = await queryRows<{ drop: string; add: string }>(
    tx,
    sql`select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
          format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add
        from pg_constraint where contype = 'f' and conrelid::regclass::text in ${tables}`,
  );
  for (const { drop: dropStatement } of foreignKeys) await tx.execute(sql.raw(dropStatement));
  return async () => {
    for (const { add: addStatement } of foreignKeys) await tx.execute(sql.raw(addStatement));
  };
}

export async function setSequenceValue(tx: Db, sequence: string | null, lastValue: string): Promise<void> {
  await tx.execute(sql`select setval(${sequence}, ${lastValue}::text::bigint)`);
}

/** `columns` must come from `listWritableColumns`, because their types are interpolated into the statement. */
export async function insertTextRows(
  tx: Db,
  table: string,
  columns: CatalogColumn[],
  rows: TextRow[],
): Promise<void> {
  const columnList = joinIdentifiers(columns.map(({ name }) => name));
  const columnValuesSql = sql.raw(
    columns.map(({ type }, index) => `(fields ->> ${index})::${type}`).join(", "),
  );
  await tx.execute(
    sql`insert into ${sql.identifier(table)} (${columnList}) overriding system value
        select ${columnValuesSql} from jsonb_array_elements(${JSON.stringify(rows)}::text::jsonb) as fields`,
  );
}

function joinIdentifiers(names: string[]): SQL {
  return sql.join(names.map(sql.identifier), sql`, `);
}
