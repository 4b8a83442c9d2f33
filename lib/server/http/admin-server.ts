import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createReadStream, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer, get, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import pLimit from "p-limit";
import { listAppliedMigrations, readPostgresVersion } from "#/db/connection/catalog.ts";
import { DirectoryLockedError } from "#/db/connection/lock.ts";
import type { Db } from "#/db/database.ts";
import { loadAllSettings } from "#/db/queries/settings.ts";
import type { ServerSettings } from "#/lib/server/config/server-settings.ts";
import { openExistingDatabase } from "#/lib/server/open-database.ts";
import type { Runtime } from "#/lib/server/runtime.ts";
import { BackupError } from "#/lib/workflows/instance/backup/format.ts";
import { writeBackup } from "#/lib/workflows/instance/backup/write-backup.ts";

// Only one process can open the embedded database, so a running server performs these operations for the CLI. It
// listens on a separate loopback port and requires the token that it writes to the data directory.

export type DatabaseInfo = {
  postgresVersion: string;
  migrations: number[];
  /** The `setting` table. Encrypted values are not decrypted. */
  settings: Record<string, unknown>;
};

export type AdminClient = {
  getDatabaseInfo(): Promise<DatabaseInfo>;
  writeBackup(output: Writable): Promise<void>;
  close(): Promise<void>;
};

const SERVER_UNREACHABLE_MESSAGE =
  "Another process has locked the embedded database, and its admin server is unreachable. Run this on the server's machine or in its container, once it has started.";

/** Opens a read-only client, whether or not a server is running. Returns null if there is no instance. */
export async function openAdminClient(server: ServerSettings): Promise<AdminClient | null> {
  if (await isServerRunning(server)) {
    return {
      getDatabaseInfo: () => fetchDatabaseInfo(server),
      writeBackup: async (output) => pipeline(await sendAdminRequest(server, "/backup"), output),
      close: async () => {},
    };
  }
  const database = await openExistingDatabase(server).catch((error: unknown) => {
    throw error instanceof DirectoryLockedError ? new BackupError(SERVER_UNREACHABLE_MESSAGE) : error;
  });
  if (!database) return null;
  const { db, close } = database;
  return {
    getDatabaseInfo: () => readDatabaseInfo(db),
    writeBackup: (output) => writeBackup(db, output),
    close,
  };
}

/**
 * Returns whether a server has the embedded database open. Call this function before opening that database. If the data
 * directory does not support sockets, the lock of a stalled server appears stale, and a second process would corrupt
 * the database. This request waits until the server responds.
 */
export async function isServerRunning(server: ServerSettings): Promise<boolean> {
  return !server.databaseUrl && (await fetchDatabaseInfo(server).catch(() => null)) !== null;
}

/** Resolves to a function that stops the admin server. */
export async function startAdminServer({ db, log, environment: { server } }: Runtime): Promise<() => void> {
  if (server.databaseUrl) return () => {};
  const token = Buffer.from(randomBytes(32).toString("hex"));
  const spoolPath = join(server.dataDir, "backup.partial");
  const limitConcurrency = pLimit(1);

  /** Spools the backup to `spoolPath`, so that a slow reader of `response` cannot block the database. */
  async function sendBackup(response: ServerResponse): Promise<void> {
    try {
      await writeBackup(db, (await open(spoolPath, "w", 0o600)).createWriteStream());
      await pipeline(createReadStream(spoolPath), response);
    } finally {
      rmSync(spoolPath, { force: true });
    }
  }

  const httpServer = createServer(async ({ url, headers }, response) => {
    const providedToken = Buffer.from(headers.authorization ?? "");
    try {
      if (providedToken.length !== token.length || !timingSafeEqual(providedToken, token))
        response.writeHead(401).end();
      else if (url === "/backup") await limitConcurrency(sendBackup, response);
      else response.end(JSON.stringify(await readDatabaseInfo(db)));
    } catch (err) {
      log.error({ err, url }, "An admin request from the CLI failed");
      if (!response.headersSent) response.writeHead(500).end();
    }
  });
  await once(httpServer.listen(0, "127.0.0.1"), "listening");
  const { port } = httpServer.address() as AddressInfo;
  rmSync(spoolPath, { force: true });
  writeFileSync(getAddressFilePath(server), JSON.stringify({ port, token: String(token) }), { mode: 0o600 });
  return () => {
    rmSync(getAddressFilePath(server), { force: true });
    httpServer.close().closeAllConnections();
  };
}

function getAddressFilePath({ dataDir }: ServerSettings): string {
  return join(dataDir, "server.json");
}

async function fetchDatabaseInfo(server: ServerSettings): Promise<DatabaseInfo> {
  return (await json(await sendAdminRequest(server, "/database-info"))) as DatabaseInfo;
}

async function sendAdminRequest(server: ServerSettings, path: string): Promise<IncomingMessage> {
  const { port, token } = JSON.parse(readFileSync(getAddressFilePath(server), "utf8"));
  const request = get({ host: "127.0.0.1", port, path, headers: { authorization: token }, agent: false });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  if (response.statusCode === 200) return response;
  response.resume();
  throw new BackupError(
    `The running server returned status ${response.statusCode} for ${path}. See its log.`,
  );
}

async function readDatabaseInfo(db: Db): Promise<DatabaseInfo> {
  const postgresVersion = await readPostgresVersion(db);
  const migrations = await listAppliedMigrations(db);
  return { postgresVersion, migrations, settings: migrations.length > 0 ? await loadAllSettings(db) : {} };
}
