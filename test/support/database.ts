import { createHash, randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readMigrationFiles } from "drizzle-orm/migrator";
import pino from "pino";
import type { Database } from "#/db/database.ts";
import { type DatabaseLocation, MIGRATIONS_DIRECTORY, openDatabase } from "#/db/open.ts";
import { startJobs } from "#/lib/adapters/queue/index.ts";
import manifest from "#/package.json" with { type: "json" };
import { executeServerStatement, getDatabaseNamePrefix } from "./database-server.ts";

export type DatabaseEnv = { TRIBUNAL_DATA_DIR: string; DATABASE_URL?: string };

const serverUrl = process.env.TEST_DATABASE_URL;
export const EMBEDDED_TEMPLATE_DIRECTORY = join(import.meta.dirname, "../../.cache/database-templates");

let serverTemplatePromise: Promise<string> | undefined;

export const isPostgres = Boolean(serverUrl);

/** Opens a new, migrated database at TEST_DATABASE_URL, or embedded if that is unset. `close` deletes it. */
export async function openTestDatabase(): Promise<Database> {
  const env = await createTestDatabaseEnv();
  const database = await openDatabaseFromEnv(env);
  return {
    ...database,
    close: async () => {
      await database.close();
      await removeTestDatabase(env);
    },
  };
}

/**
 * Creates a database and a data directory, and returns their environment variables. On Postgres, `isBlank` omits the
 * tables.
 */
export async function createTestDatabaseEnv({ isBlank = false } = {}): Promise<DatabaseEnv> {
  if (!serverUrl) return { TRIBUNAL_DATA_DIR: await createEmbeddedDataDirectory() };
  const url = isBlank ? (await createServerDatabase("template1")).url : await createMigratedServerDatabase();
  return { TRIBUNAL_DATA_DIR: createDataDirectory(), DATABASE_URL: url };
}

/** Returns a new data directory that contains a migrated embedded database. */
export async function createEmbeddedDataDirectory(): Promise<string> {
  const dataDirectory = createDataDirectory();
  cpSync(await ensureEmbeddedTemplate(), dataDirectory, { recursive: true });
  return dataDirectory;
}

/** Copies the template on the server at TEST_DATABASE_URL, and returns the URL of the copy. */
export async function createMigratedServerDatabase(): Promise<string> {
  serverTemplatePromise ??= ensureServerTemplate();
  return (await createServerDatabase(await serverTemplatePromise)).url;
}

export function createDataDirectory(): string {
  return mkdtempSync(join(tmpdir(), "tribunal-data-"));
}

/** Opens the database in `env`. An embedded database is locked while a child process uses it. */
export function openDatabaseFromEnv(env: DatabaseEnv): Promise<Database> {
  return openDatabase(env.DATABASE_URL ? { url: env.DATABASE_URL } : { dataDir: env.TRIBUNAL_DATA_DIR });
}

export async function removeTestDatabase(env: DatabaseEnv): Promise<void> {
  rmSync(env.TRIBUNAL_DATA_DIR, { recursive: true, force: true });
  if (env.DATABASE_URL)
    await executeServerStatement(`drop database ${new URL(env.DATABASE_URL).pathname.slice(1)} (force)`);
}

async function createServerDatabase(templateName: string) {
  const name = `${getDatabaseNamePrefix()}${randomUUID().replaceAll("-", "")}`;
  await executeServerStatement(`create database ${name} template ${templateName}`);
  return { name, url: Object.assign(new URL(serverUrl as string), { pathname: name }).href };
}

/**
 * Returns the digest that names the template database. Migrations are slower than most tests, so they run once per
 * schema.
 */
function computeSchemaDigest(): string {
  const schemaInputsJson = JSON.stringify([
    readMigrationFiles({ migrationsFolder: MIGRATIONS_DIRECTORY }),
    manifest.dependencies,
  ]);
  return createHash("sha256").update(schemaInputsJson).digest("hex").slice(0, 16);
}

async function createTables(location: DatabaseLocation): Promise<void> {
  const database = await openDatabase(location);
  await (await startJobs(database, pino({ level: "silent" }))).stop();
  await database.close();
}

async function ensureServerTemplate(): Promise<string> {
  const templateName = `tribunal_template_${computeSchemaDigest()}`;
  const doesTemplateExist = async () =>
    (await executeServerStatement(`select from pg_database where datname = '${templateName}'`)).length > 0;
  if (await doesTemplateExist()) return templateName;

  const { name: temporaryTemplateName, url } = await createServerDatabase("template1");
  await createTables({ url });
  await executeServerStatement(`alter database ${temporaryTemplateName} rename to ${templateName}`).catch(
    async (error) => {
      if (!(await doesTemplateExist())) throw error;
      await executeServerStatement(`drop database ${temporaryTemplateName}`);
    },
  );
  return templateName;
}

async function ensureEmbeddedTemplate(): Promise<string> {
  const templateDirectory = join(EMBEDDED_TEMPLATE_DIRECTORY, computeSchemaDigest());
  if (existsSync(templateDirectory)) return templateDirectory;

  mkdirSync(EMBEDDED_TEMPLATE_DIRECTORY, { recursive: true });
  const temporaryDirectory = mkdtempSync(`${templateDirectory}-draft-`);
  await createTables({ dataDir: temporaryDirectory });
  try {
    renameSync(temporaryDirectory, templateDirectory);
  } catch (error) {
    // Another test process may have finished the same template first.
    if (!existsSync(templateDirectory)) throw error;
    rmSync(temporaryDirectory, { recursive: true });
  }
  return templateDirectory;
}
