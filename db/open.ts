import { fileURLToPath } from "node:url";
import type { Database } from "./database.ts";

export type DatabaseLocation = { url: string } | { dataDir: string };

// This file and the bundle's chunks are both one directory below the package root.
export const MIGRATIONS_DIRECTORY = fileURLToPath(new URL("../db/migrations", import.meta.url));

/** Opens the database and migrates it, unless `migrationsDirectory` is null. Only the required driver is loaded. */
export async function openDatabase(
  location: DatabaseLocation,
  migrationsDirectory: string | null = MIGRATIONS_DIRECTORY,
): Promise<Database> {
  if ("url" in location) {
    const { openPostgres } = await import("./connection/postgres.ts");
    return openPostgres(location.url, migrationsDirectory);
  }
  const { openEmbeddedDatabase } = await import("./connection/embedded.ts");
  return openEmbeddedDatabase(location.dataDir, migrationsDirectory);
}
