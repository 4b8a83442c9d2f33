import type { Db } from "#/db/database.ts";
import { findSetting, upsertSetting } from "#/db/queries/settings.ts";

const OWNER_SETTING_KEY = "owner";

/** Returns the GitHub user id of the instance's owner, or null if there is none. */
export async function readOwnerId(db: Db): Promise<number | null> {
  const ownerSetting = (await findSetting(db, OWNER_SETTING_KEY)) as { userId: number } | undefined;
  return ownerSetting?.userId ?? null;
}

export async function setOwnerId(db: Db, userId: number): Promise<void> {
  await upsertSetting(db, OWNER_SETTING_KEY, { userId });
}
