import { createReadStream } from "node:fs";
import { areMigrationsKnown } from "#/db/connection/catalog.ts";
import { DirectoryLockedError } from "#/db/connection/lock.ts";
import type { Db } from "#/db/database.ts";
import { startJobs } from "#/lib/adapters/queue/index.ts";
import { UsageError } from "#/lib/cli/exit.ts";
import { formatErrorLine, readServerEnvironment } from "#/lib/cli/instance.ts";
import type { ServerSettings } from "#/lib/server/config/server-settings.ts";
import { isServerRunning } from "#/lib/server/http/admin-server.ts";
import { createLog, listConfiguredSecrets } from "#/lib/server/observability/log.ts";
import { openExistingDatabase, openInstanceDatabase } from "#/lib/server/open-database.ts";
import {
  deleteKeyAndSecrets,
  describeKeyMismatch,
  hasStoredSecrets,
  isKeyMissing,
  KEY_MISMATCH_HINT,
} from "#/lib/server/open-secret-cipher.ts";
import { createNewerReleaseError, openBackup } from "#/lib/workflows/instance/backup/format.ts";
import { isDatabaseEmpty, restoreBackup } from "#/lib/workflows/instance/backup/restore-backup.ts";

/** Reads the backup from standard input if `backupPath` is `-`. */
export async function runRestoreCommand(backupPath: string): Promise<void> {
  const { server } = readServerEnvironment();
  const backup = await openBackup(backupPath === "-" ? process.stdin : createReadStream(backupPath)).catch(
    abortRestore,
  );
  if (!areMigrationsKnown(backup.header.migrations)) abortRestore(createNewerReleaseError());
  if (await hasExistingInstance(server).catch(abortRestore)) {
    abortRestore(
      server.databaseUrl
        ? "The database at DATABASE_URL already contains an instance. Create a new database to restore into."
        : `${server.dataDir} already contains an instance. Stop its server and move "database" out of that directory, leaving secret-key in it. Or set TRIBUNAL_DATA_DIR to a new directory.`,
    );
  }

  const database = await openInstanceDatabase(server).catch(abortRestore);
  try {
    const jobQueue = await startJobs(
      database,
      createLog("error", new Set(listConfiguredSecrets(server))),
    ).catch(abortRestore);
    const restoredCounts = await restoreBackup(database.db, jobQueue, backup)
      .catch(abortRestore)
      .finally(jobQueue.stop);
    console.log(
      `Restored the instance as it was at ${backup.header.createdAt}. Rows: ${restoredCounts.rows}. Pending jobs: ${restoredCounts.jobs}.`,
    );
    console.log(await reconcileSecretKey(database.db, server));
  } finally {
    await database.close();
  }
}

/** Opens the database without migrating it, so that an existing instance is not modified. */
async function hasExistingInstance(server: ServerSettings): Promise<boolean> {
  if (await isServerRunning(server)) return true;
  try {
    const database = await openExistingDatabase(server);
    return database !== null && !(await isDatabaseEmpty(database.db).finally(database.close));
  } catch (error) {
    if (error instanceof DirectoryLockedError) return true;
    throw error;
  }
}

async function reconcileSecretKey(db: Db, server: ServerSettings): Promise<string> {
  if (await isKeyMissing(db, server)) {
    if (await hasStoredSecrets(db))
      return `The restored instance cannot start yet. ${describeKeyMismatch(server)} ${KEY_MISMATCH_HINT}`;
    await deleteKeyAndSecrets(db);
  }
  return "Stop the source instance if it is still running, and then start the restored instance.";
}

function abortRestore(reason: unknown): never {
  throw new UsageError(`${formatErrorLine(reason)}\nNothing was restored.`);
}
