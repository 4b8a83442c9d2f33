import { once } from "node:events";
import { createWriteStream, existsSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "#/lib/cli/exit.ts";
import { createNoInstanceError, readServerEnvironment, throwUsageError } from "#/lib/cli/instance.ts";
import { describeKeySource } from "#/lib/server/config/secret-key.ts";
import type { ServerSettings } from "#/lib/server/config/server-settings.ts";
import { type AdminClient, type DatabaseInfo, openAdminClient } from "#/lib/server/http/admin-server.ts";
import {
  createVerifiedCipher,
  describeKeyMismatch,
  KEY_CHECK_SETTING,
} from "#/lib/server/open-secret-cipher.ts";

/** Writes the backup to standard output if `backupPath` is `-`. */
export async function runBackupCommand(backupPath = buildDefaultFileName()): Promise<void> {
  const { server } = readServerEnvironment();
  if (backupPath === "-" && process.stdout.isTTY)
    throw new UsageError("Standard output is a terminal. Redirect it to a file or a pipe.");
  if (backupPath !== "-" && existsSync(backupPath))
    throw new UsageError(`${backupPath} already exists. Specify another path.`);
  if (!existsSync(dirname(backupPath)))
    throw new UsageError(`The directory ${dirname(backupPath)} does not exist.`);
  const adminClient = await openAdminClient(server).catch(throwUsageError);
  if (!adminClient) throw createNoInstanceError(server);
  const databaseInfo = await (backupPath === "-"
    ? adminClient.writeBackup(process.stdout)
    : writeBackupAtomically(adminClient, backupPath)
  )
    .then(adminClient.getDatabaseInfo)
    .catch(throwUsageError)
    .finally(adminClient.close);
  console.error(`Wrote the backup to ${backupPath === "-" ? "standard output" : backupPath}.`);
  if (KEY_CHECK_SETTING in databaseInfo.settings) console.error(formatKeyHint(databaseInfo, server));
}

/** Verifies the key now, because a mismatch would otherwise be discovered only at restore time. */
function formatKeyHint({ settings }: DatabaseInfo, server: ServerSettings): string {
  return createVerifiedCipher(settings[KEY_CHECK_SETTING], server)
    ? `The backup's secrets are encrypted with the key in ${describeKeySource(server)}, which it does not contain. Back up that key separately.`
    : `Warning: ${describeKeyMismatch(server)} The backup's secrets can be decrypted only with the server's key, so make sure that you have a copy of it.`;
}

/** Writes a temporary file, and renames it to `backupPath` after it is complete and synced to disk. */
async function writeBackupAtomically(adminClient: AdminClient, backupPath: string): Promise<void> {
  const temporaryPath = `${backupPath}.${process.pid}.partial`;
  const outputStream = createWriteStream(temporaryPath, { mode: 0o600, flush: true });
  try {
    await once(outputStream, "open");
    await adminClient.writeBackup(outputStream);
    renameSync(temporaryPath, backupPath);
  } finally {
    rmSync(temporaryPath, { force: true });
  }
}

function buildDefaultFileName(): string {
  return `tribunal-${new Date().toISOString().replace(/:|\.\d+/g, "")}.backup.gz`;
}
