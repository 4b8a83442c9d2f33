import { eq, inArray, isNotNull, sql } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { publishMessage } from "#/db/pubsub.ts";
import { appUser, channelAddress, session, setting } from "#/db/schema/index.ts";

/** The channel on which every change to the instance's settings is published. */
export const SETTINGS_CHANNEL = "tribunal_settings";

/** Returns undefined if `key` has no row. */
export async function findSetting(db: Db, key: string): Promise<unknown> {
  const [row] = await db.select().from(setting).where(eq(setting.key, key));
  return row?.value;
}

export async function loadAllSettings(db: Db): Promise<Record<string, unknown>> {
  return Object.fromEntries((await db.select().from(setting)).map(({ key, value }) => [key, value]));
}

export async function upsertSetting(db: Db, key: string, value: object): Promise<void> {
  await db.insert(setting).values({ key, value }).onConflictDoUpdate({ target: setting.key, set: { value } });
}

export async function insertSettingIfAbsent(db: Db, key: string, value: object): Promise<void> {
  await db.insert(setting).values({ key, value }).onConflictDoNothing();
}

/** Serializes edits of the instance's settings until `tx` ends. */
export async function lockSettings(tx: Tx): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext(${SETTINGS_CHANNEL}))`);
}

export async function publishSettingsChange(tx: Tx): Promise<void> {
  await tx.execute(sql`select ${publishMessage(SETTINGS_CHANNEL, "")}`);
}

/** Counts the setting `settingKey`, the channel addresses, and the users that have OAuth tokens. */
export async function countEncryptedRows(db: Db, settingKey: string): Promise<number> {
  const rowCounts = await Promise.all([
    db.$count(setting, eq(setting.key, settingKey)),
    db.$count(channelAddress),
    db.$count(appUser, isNotNull(appUser.encryptedTokens)),
  ]);
  return rowCounts.reduce((totalRowCount, rowCount) => totalRowCount + rowCount);
}

/** Deletes `settingKeys`, all channel addresses, all OAuth tokens, and the sessions that depend on those tokens. */
export function deleteEncryptedData(db: Db, settingKeys: string[]): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.delete(setting).where(inArray(setting.key, settingKeys));
    await tx.delete(channelAddress);
    await tx.update(appUser).set({ encryptedTokens: null });
    await tx.delete(session);
  });
}
