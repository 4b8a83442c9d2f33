import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";
import {
  areMigrationsKnown,
  listAppliedMigrations,
  listTablesAfterMigrations,
} from "#/db/connection/catalog.ts";
import type { Db } from "#/db/database.ts";
import { loadTableHeader, readTableAsJson, setIsoDateStyle } from "#/db/queries/backup.ts";
import { listPendingJobs } from "#/lib/adapters/queue/job-reports.ts";
import manifest from "#/package.json" with { type: "json" };
import { BACKUP_FORMAT, type BackupEntry, BackupError, type BackupHeader } from "./format.ts";

/** Writes a backup of `db` to `outputStream` from one snapshot, so that its jobs are consistent with its rows. */
export function writeBackup(db: Db, outputStream: Writable): Promise<void> {
  // The transaction blocks the embedded database, so compression speed matters more than size.
  return db.transaction(
    (tx) => pipeline(generateBackupLines(tx), createGzip({ level: constants.Z_BEST_SPEED }), outputStream),
    {
      isolationLevel: "repeatable read",
      accessMode: "read only",
    },
  );
}

async function* generateBackupLines(tx: Db): AsyncGenerator<string> {
  await setIsoDateStyle(tx);
  const migrations = await listAppliedMigrations(tx);
  if (migrations.length === 0) throw new BackupError("The database contains no instance of Tribunal.");
  if (!areMigrationsKnown(migrations))
    throw new BackupError(
      "A later release of Tribunal has used this database. Back it up with that release.",
    );
  yield toJsonLine({
    ...BACKUP_FORMAT,
    release: manifest.version,
    createdAt: new Date().toISOString(),
    migrations,
  });

  let rowCount = 0;
  for (const table of listTablesAfterMigrations(migrations.length)) {
    const tableHeader = await loadTableHeader(tx, table);
    yield toJsonLine(tableHeader);
    for await (const lines of readTableAsJson(tx, table, tableHeader.columns)) {
      rowCount += lines.length;
      yield `${lines.join("\n")}\n`;
    }
  }
  const jobs = await listPendingJobs(tx);
  yield* jobs.map(toJsonLine);
  yield toJsonLine({ end: { rows: rowCount, jobs: jobs.length } });
}

function toJsonLine(entry: BackupHeader | BackupEntry): string {
  return `${JSON.stringify(entry)}\n`;
}
