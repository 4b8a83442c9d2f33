import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "#/db/database.ts";
import { type DatabaseLocation, openDatabase } from "#/db/open.ts";
import type { ServerSettings } from "./config/server-settings.ts";
import { EnvironmentError } from "./config/variables.ts";

export async function openInstanceDatabase(server: ServerSettings): Promise<Database> {
  createDataDirectory(server.dataDir);
  return openDatabase(getDatabaseLocation(server));
}

export function hasInstanceDatabase({ dataDir, databaseUrl }: ServerSettings): boolean {
  return databaseUrl !== null || existsSync(join(dataDir, "database"));
}

/** Does not create or migrate the database, because a server of an earlier release may be using it. */
export async function openExistingDatabase(server: ServerSettings): Promise<Database | null> {
  return hasInstanceDatabase(server) ? openDatabase(getDatabaseLocation(server), null) : null;
}

/**
 * `dataDir` contains private code and is in the working directory by default, so it gets mode 0700 and a .gitignore.
 */
function createDataDirectory(dataDir: string): void {
  try {
    const isNew = mkdirSync(dataDir, { recursive: true, mode: 0o700 }) !== undefined;
    if (isNew) writeFileSync(join(dataDir, ".gitignore"), "*\n");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause =
      code === "EEXIST" || code === "ENOTDIR" ? `${dataDir} or one of its parents is a file` : message;
    throw new EnvironmentError(
      `TRIBUNAL_DATA_DIR must be a directory that this user can write to: ${cause}.`,
    );
  }
}

function getDatabaseLocation({ dataDir, databaseUrl }: ServerSettings): DatabaseLocation {
  return databaseUrl ? { url: databaseUrl } : { dataDir };
}
