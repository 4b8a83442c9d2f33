import { areMigrationsKnown, listKnownMigrations } from "#/db/connection/catalog.ts";
import { describeKeySource } from "#/lib/server/config/secret-key.ts";
import type { ServerSettings } from "#/lib/server/config/server-settings.ts";
import { type DatabaseInfo, openAdminClient } from "#/lib/server/http/admin-server.ts";
import {
  createVerifiedCipher,
  describeKeyMismatch,
  KEY_CHECK_SETTING,
  KEY_MISMATCH_HINT,
} from "#/lib/server/open-secret-cipher.ts";
import { decryptSettings, SETTINGS_KEY, type Settings } from "#/lib/workflows/instance/settings.ts";
import {
  type CheckResult,
  createFailResult,
  createFailureHandler,
  createOkResult,
  createSkipResult,
  type DoctorCheck,
  isVersionAtLeast,
} from "./check.ts";

const MIN_POSTGRES_VERSION = "15";

/** `storedSettings` is null if the stored settings cannot be read. */
export async function checkStore(
  server: ServerSettings,
): Promise<{ checks: DoctorCheck[]; storedSettings: Settings | null }> {
  const buildChecks = (
    databaseResult: CheckResult,
    migrationsResult: CheckResult,
    keyResult: CheckResult,
  ): DoctorCheck[] => [
    { name: "Database", ...databaseResult },
    { name: "Migrations", ...migrationsResult },
    { name: "Secret key", ...keyResult },
  ];
  let databaseInfo: DatabaseInfo | undefined;
  try {
    const adminClient = await openAdminClient(server);
    databaseInfo = await adminClient?.getDatabaseInfo().finally(adminClient.close);
  } catch (error) {
    const hint = server.databaseUrl
      ? "Check that Postgres runs, and the host, user, password and name in DATABASE_URL."
      : "Run this as the user that the server runs as. If the directory is corrupt, restore a backup into a new one.";
    const skippedResult = createSkipResult("The database cannot be read.");
    return {
      checks: buildChecks(createFailureHandler(hint)(error), skippedResult, skippedResult),
      storedSettings: null,
    };
  }

  const keyCheckValue = databaseInfo?.settings[KEY_CHECK_SETTING];
  const cipher = keyCheckValue ? createVerifiedCipher(keyCheckValue, server) : null;
  const isKeyMismatched = Boolean(keyCheckValue) && !cipher;
  const keyResult = isKeyMismatched
    ? createFailResult(describeKeyMismatch(server), KEY_MISMATCH_HINT)
    : createOkResult(
        `${describeKeySource(server)}${cipher ? " matches the database" : ", with no encrypted data yet"}`,
      );
  return {
    checks: buildChecks(
      checkDatabase(server, databaseInfo),
      checkMigrations(databaseInfo?.migrations ?? []),
      keyResult,
    ),
    storedSettings: isKeyMismatched ? null : decryptSettings(databaseInfo?.settings[SETTINGS_KEY], cipher),
  };
}

function checkDatabase({ databaseUrl }: ServerSettings, databaseInfo?: DatabaseInfo): CheckResult {
  if (!databaseInfo) return createOkResult("Embedded, to be created at the first start");
  const statusText = `${databaseUrl ? "" : "Embedded "}Postgres ${databaseInfo.postgresVersion}`;
  return isVersionAtLeast(databaseInfo.postgresVersion, MIN_POSTGRES_VERSION)
    ? createOkResult(statusText)
    : createFailResult(`${statusText} is too old.`, `Use Postgres ${MIN_POSTGRES_VERSION} or later.`);
}

export function checkMigrations(appliedMigrations: number[]): CheckResult {
  if (!areMigrationsKnown(appliedMigrations))
    return createFailResult(
      "A later release of Tribunal has changed this database.",
      "Run that release, or restore a backup from before it.",
    );
  const pendingMigrationCount = listKnownMigrations().length - appliedMigrations.length;
  return createOkResult(
    pendingMigrationCount === 0 ? "Up to date" : `${pendingMigrationCount} to be applied at the next start`,
  );
}
