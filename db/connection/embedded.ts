import fs from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { migrate } from "drizzle-orm/pglite/migrator";
import { type Database, drizzleOptions } from "#/db/database.ts";
import { withPreparedStatements } from "./embedded-statements.ts";
import { lockDirectory } from "./lock.ts";

const MAINTENANCE_INTERVAL_MS = 10 * 60_000;

const SERVER_SETTINGS = [
  "fsync=on",
  "wal_sync_method=fsync",
  // The default of 128 MB is resident from the start, and makes each fork for git slower. The kernel caches the rest.
  "shared_buffers=32MB",
];

/** Emscripten's errno value for ENOSPC. */
const ENOSPC_ERRNO = 51;

export async function openEmbeddedDatabase(
  dataDir: string,
  migrationsDirectory: string | null,
): Promise<Database> {
  const directory = join(dataDir, "database");
  fs.mkdirSync(directory, { recursive: true, mode: 0o700 });
  const unlock = await lockDirectory(directory);
  let client: PGlite | undefined;
  try {
    if (fs.readdirSync(directory).length === 0) await createDatabaseAtomically(directory);
    client = await startWithFsync(directory);
    if (migrationsDirectory) await migrate(drizzle(client), { migrationsFolder: migrationsDirectory });
    return toDatabase(client, unlock);
  } catch (error) {
    await client?.close();
    await unlock();
    throw error;
  }
}

/** If the first start is killed, PGlite treats the partial directory as a database and fails on every later start. */
async function createDatabaseAtomically(directory: string): Promise<void> {
  const temporaryDirectory = `${directory}.draft`;
  fs.rmSync(temporaryDirectory, { recursive: true, force: true });
  fs.mkdirSync(temporaryDirectory, { mode: 0o700 });
  await (await PGlite.create(temporaryDirectory)).close();
  fs.rmdirSync(directory);
  fs.renameSync(temporaryDirectory, directory);
}

/** PGlite disables fsync (`-F`), and Emscripten's file system does not forward fsync calls to the host. */
async function startWithFsync(directory: string): Promise<PGlite> {
  const startParams = PGlite.defaultStartParams.filter((parameter) => parameter !== "-F");
  const client = await PGlite.create(directory, {
    startParams: [...startParams, ...SERVER_SETTINGS.flatMap((setting) => ["-c", setting])],
  });
  const { node } = client.Module.FS.lookupPath("/pglite/data", {});
  const streamOperations = Reflect.get(node, "stream_ops");
  const { write } = streamOperations;
  Object.assign(streamOperations, {
    write(...args: unknown[]): number {
      try {
        return write(...args);
      } catch (error) {
        return exitOnWriteError(directory, error);
      }
    },
    fsync({ nfd }: { nfd?: number }): number {
      // Emscripten opens no file descriptor for a directory.
      if (nfd !== undefined) fs.fsyncSync(nfd);
      return 0;
    },
  });
  return client;
}

/** Postgres panics on a failed WAL write, and PGlite then hangs. A restart recovers. */
function exitOnWriteError(directory: string, error: unknown): never {
  const { errno } = error as { errno?: number };
  const cause = errno === ENOSPC_ERRNO ? "The disk is full" : `Error ${errno}`;
  console.error(`The embedded database cannot write to ${directory}. ${cause}.`);
  process.exit(1);
}

function toDatabase(client: PGlite, unlock: () => Promise<void>): Database {
  const maintenanceTimer = setInterval(
    () => runMaintenance(client).catch(process.emitWarning),
    MAINTENANCE_INTERVAL_MS,
  ).unref();
  return {
    db: drizzle(withPreparedStatements(client), drizzleOptions),
    executeSql: (text, values) => executeSql(client, text, values),
    listen: (channel, onNotify) => client.listen(channel, onNotify),
    // PGlite has one session, so it never waits for a lock.
    reportLockWaits: () => new DisposableStack(),
    close: async () => {
      clearInterval(maintenanceTimer);
      await client.close();
      await unlock();
    },
  };
}

/** PGlite has no autovacuum or checkpointer to remove dead rows and recycle the write-ahead log. */
async function runMaintenance(client: PGlite): Promise<void> {
  await client.exec("vacuum (analyze)");
  await client.exec("checkpoint");
}

async function executeSql(
  client: PGlite,
  text: string,
  values: unknown[] = [],
): Promise<{ rows: unknown[] }> {
  if (values.length > 0) return client.query(text, values);
  try {
    return { rows: (await client.exec(text)).flatMap((result) => result.rows) };
  } catch (error) {
    // A failure between BEGIN and COMMIT would leave the only connection in an aborted transaction.
    await client.exec("rollback");
    throw error;
  }
}
