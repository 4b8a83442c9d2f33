import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import pino from "pino";
import type { Database, Db } from "#/db/database.ts";
import { startJobs } from "#/lib/adapters/queue/index.ts";
import { openBackup } from "#/lib/workflows/instance/backup/format.ts";
import { restoreBackup } from "#/lib/workflows/instance/backup/restore-backup.ts";
import { writeBackup } from "#/lib/workflows/instance/backup/write-backup.ts";

export async function createBackupBuffer(db: Db) {
  const outputStream = new PassThrough();
  const [bytes] = await Promise.all([buffer(outputStream), writeBackup(db, outputStream)]);
  return bytes;
}

export async function restoreBackupBuffer(database: Database, bytes: Buffer) {
  const backup = await openBackup(Readable.from([bytes]));
  const jobs = await startJobs(database, pino({ level: "silent" }));
  return restoreBackup(database.db, jobs, backup).finally(jobs.stop);
}

/** Returns the lines of the gzipped backup in `bytes` without the header, sorted so that row order does not matter. */
export function listBackupLines(bytes: Buffer) {
  return gunzipSync(bytes).toString().split("\n").slice(1).sort();
}
