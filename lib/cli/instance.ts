import { existsSync, readFileSync } from "node:fs";
import type { Db } from "#/db/database.ts";
import { parseEnvFile } from "#/lib/server/config/env-file.ts";
import { type Environment, readEnvironment } from "#/lib/server/config/environment.ts";
import { applyProxyVariables } from "#/lib/server/config/proxy.ts";
import type { ServerSettings } from "#/lib/server/config/server-settings.ts";
import { hasInstanceDatabase, openInstanceDatabase } from "#/lib/server/open-database.ts";
import { UsageError } from "./exit.ts";

/** Reads the environment, including `.env`, for server and admin commands. A local review ignores `.env`. */
export function readServerEnvironment(): Environment {
  const fileVariables = existsSync(".env") ? parseEnvFile(readFileSync(".env", "utf8")) : {};
  for (const [name, value] of Object.entries(fileVariables)) process.env[name] ??= value;
  applyProxyVariables();
  return readEnvironment();
}

export function createNoInstanceError({ dataDir }: ServerSettings): UsageError {
  return new UsageError(
    `There is no instance in ${dataDir}. Run this where the server runs, or set TRIBUNAL_DATA_DIR or DATABASE_URL.`,
  );
}

/** Opens and migrates the instance's database, and closes it when `runCommand` settles. */
export async function withInstance(
  runCommand: (db: Db, server: ServerSettings) => Promise<void>,
): Promise<void> {
  const { server } = readServerEnvironment();
  if (!hasInstanceDatabase(server)) throw createNoInstanceError(server);
  const { db, close } = await openInstanceDatabase(server).catch(throwUsageError);
  await runCommand(db, server).finally(close);
}

export function throwUsageError(error: unknown): never {
  throw new UsageError(formatErrorLine(error));
}

/** Keeps only the first line of each message, because a query error lists its parameters after it. */
export function formatErrorLine(error: unknown): string {
  if (error instanceof AggregateError) return formatErrorLine(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  const [firstLine = ""] = error.message.split("\n");
  return error.cause ? `${firstLine}: ${formatErrorLine(error.cause)}` : firstLine;
}
