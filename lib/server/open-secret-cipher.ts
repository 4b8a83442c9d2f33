import type { Db } from "#/db/database.ts";
import {
  countEncryptedRows,
  deleteEncryptedData,
  findSetting,
  insertSettingIfAbsent,
} from "#/db/queries/settings.ts";
import { createSecretCipher, type SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import { SETTINGS_KEY } from "#/lib/workflows/instance/settings.ts";
import { describeKeySource, readOrCreateSecretKey, readSecretKey } from "./config/secret-key.ts";
import type { ServerSettings } from "./config/server-settings.ts";
import { EnvironmentError } from "./config/variables.ts";

/**
 * The name of the setting whose `sealed` field is a ciphertext from the first process. Later processes verify their key
 * by decrypting it.
 */
export const KEY_CHECK_SETTING = "vault";

export const KEY_MISMATCH_HINT =
  "Set TRIBUNAL_SECRET_KEY to the key of the first process that used it: " +
  "its own TRIBUNAL_SECRET_KEY, or else the text of secret-key in its data directory. " +
  "If that key is lost, run `tribunal reset-key`.";

/** Throws if the key does not match the database, because other processes could not decrypt what this one stores. */
export async function openSecretCipher(db: Db, server: ServerSettings): Promise<SecretCipher> {
  if ((await findSetting(db, KEY_CHECK_SETTING)) === undefined) {
    const newKeyCheck = {
      sealed: createSecretCipher(readOrCreateSecretKey(server)).encrypt(KEY_CHECK_SETTING, KEY_CHECK_SETTING),
    };
    await insertSettingIfAbsent(db, KEY_CHECK_SETTING, newKeyCheck);
  }
  const cipher = createVerifiedCipher(await findSetting(db, KEY_CHECK_SETTING), server);
  if (!cipher) throw new EnvironmentError(`${describeKeyMismatch(server)} ${KEY_MISMATCH_HINT}`);
  return cipher;
}

/** Returns null unless the configured key decrypts `keyCheck`. */
export function createVerifiedCipher(keyCheck: unknown, server: ServerSettings): SecretCipher | null {
  const key = readSecretKey(server);
  const cipher = key === null ? null : createSecretCipher(key);
  return cipher?.decrypt((keyCheck as { sealed: string }).sealed, KEY_CHECK_SETTING) ? cipher : null;
}

export function describeKeyMismatch(server: ServerSettings): string {
  return readSecretKey(server) === null
    ? `The database has encrypted secrets, and there is no key in ${describeKeySource(server)}.`
    : `The database's secrets were encrypted with a key other than ${describeKeySource(server)}.`;
}

export async function isKeyMissing(db: Db, server: ServerSettings): Promise<boolean> {
  const keyCheck = await findSetting(db, KEY_CHECK_SETTING);
  return keyCheck !== undefined && !createVerifiedCipher(keyCheck, server);
}

/** Whether the database contains an encrypted value other than the key check. */
export async function hasStoredSecrets(db: Db): Promise<boolean> {
  return (await countEncryptedRows(db, SETTINGS_KEY)) > 0;
}

/** Deletes the key check and every encrypted value. The next `openSecretCipher` stores a check for its own key. */
export function deleteKeyAndSecrets(db: Db): Promise<void> {
  return deleteEncryptedData(db, [KEY_CHECK_SETTING, SETTINGS_KEY]);
}
