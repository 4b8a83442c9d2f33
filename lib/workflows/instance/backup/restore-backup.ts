import {
  areMigrationsKnown,
  listAppliedMigrations,
  listKnownMigrations,
  listTablesAfterMigrations,
  listWritableColumns,
} from "#/db/connection/catalog.ts";
import type { Db } from "#/db/database.ts";
import {
  analyzeTables,
  applyMigrations,
  dropForeignKeys,
  dropTables,
  hasRows,
  insertTextRows,
  lockTables,
  setSequenceValue,
  type TextRow,
} from "#/db/queries/backup.ts";
import type { JobQueue } from "#/lib/adapters/queue/index.ts";
import { type Backup, type BackupEntry, BackupError, type BackupTotals } from "./format.ts";

type TableLoader = { addRow(row: TextRow): Promise<void>; flush(): Promise<void> };

const MAX_BATCH_CHARACTERS = 1_000_000;

/** Returns whether `db` has no rows. Every server start writes a row, so an empty database has never been used. */
export async function isDatabaseEmpty(db: Db): Promise<boolean> {
  const migrations = await listAppliedMigrations(db);
  if (!areMigrationsKnown(migrations)) return false;
  for (const table of listTablesAfterMigrations(migrations.length))
    if (await hasRows(db, table)) return false;
  return true;
}

/**
 * Recreates the backup's schema in the empty database `db`, loads the rows, and applies the remaining migrations.
 * The restore is one transaction, so any error leaves the database unchanged.
 */
export function restoreBackup(db: Db, jobs: JobQueue, { header, entries }: Backup): Promise<BackupTotals> {
  const migrations = listKnownMigrations();
  const tables = listTablesAfterMigrations(migrations.length);
  const backupMigrationCount = header.migrations.length;
  return db.transaction(async (tx) => {
    await lockTables(tx, tables);
    if (!(await isDatabaseEmpty(tx)))
      throw new BackupError("Another process wrote to the database before the restore locked it.");
    await dropTables(tx, tables);
    await applyMigrations(tx, migrations.slice(0, backupMigrationCount));
    const restoreForeignKeys = await dropForeignKeys(tx, listTablesAfterMigrations(backupMigrationCount));

    let loader: TableLoader | undefined;
    let backupTotals = { rows: 0, jobs: 0 };
    for await (const entry of entries) {
      if (Array.isArray(entry)) {
        await loader?.addRow(entry);
        continue;
      }
      await loader?.flush();
      if ("table" in entry)
        loader = await createTableLoader(tx, entry, listTablesAfterMigrations(backupMigrationCount));
      else if ("end" in entry) backupTotals = entry.end;
      else
        await jobs.enqueue(tx, entry.queue, entry.key, {
          dueAt: new Date(entry.at),
          groupId: entry.group ?? undefined,
        });
    }

    await restoreForeignKeys();
    await applyMigrations(tx, migrations.slice(backupMigrationCount));
    await analyzeTables(tx, tables);
    return backupTotals;
  });
}

/** Column names and types are checked against the catalog. The backup file supplies only bound values. */
async function createTableLoader(
  tx: Db,
  { table, columns: columnNames, counters }: Extract<BackupEntry, { table: string }>,
  tableNames: string[],
): Promise<TableLoader> {
  const catalogColumns = tableNames.includes(table) ? await listWritableColumns(tx, table) : [];
  const columns = columnNames.flatMap((name) => catalogColumns.filter((column) => column.name === name));
  if (columns.length === 0 || columns.length !== columnNames.length)
    throw new BackupError(`The backup's columns of table "${table}" do not match its schema version.`);
  for (const { name, sequence } of columns)
    if (counters[name]) await setSequenceValue(tx, sequence, counters[name]);

  let batch: TextRow[] = [];
  let batchCharacterCount = 0;
  async function flushBatch(): Promise<void> {
    if (batch.length === 0) return;
    await insertTextRows(tx, table, columns, batch);
    [batch, batchCharacterCount] = [[], 0];
  }
  return {
    flush: flushBatch,
    async addRow(row) {
      batch.push(row);
      for (const value of row) batchCharacterCount += value?.length ?? 1;
      if (batchCharacterCount > MAX_BATCH_CHARACTERS) await flushBatch();
    },
  };
}
