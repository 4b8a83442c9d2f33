import type { Db } from "#/db/database.ts";
import { recordInstanceEvents } from "#/db/queries/instance-events.ts";
import {
  deleteAllSetupLinks,
  deleteExpiredSetupLinks,
  hasUnexpiredSetupLink,
  insertSetupLink,
} from "#/db/queries/setup-links.ts";
import { readCookie, SETUP_COOKIE, SETUP_LINK_TTL_SECONDS } from "./cookie.ts";
import { setOwnerId } from "./owner.ts";
import { generateSecret, hashSecret } from "./secret.ts";
import type { UserProfile } from "./sessions.ts";

/**
 * Returns a new setup link at `origin`. Earlier links remain valid, so that a restart does not interrupt a setup in
 * progress.
 */
export async function issueSetupLink(db: Db, origin: string): Promise<string> {
  const [key, now] = [generateSecret(), new Date()];
  await deleteExpiredSetupLinks(db, now);
  await insertSetupLink(db, hashSecret(key), new Date(now.getTime() + SETUP_LINK_TTL_SECONDS * 1000));
  return `${origin}/setup/open?key=${key}`;
}

/** Returns null unless the setup cookie contains the key of an unexpired link. */
export async function findSetupKey(db: Db, headers: Headers): Promise<string | null> {
  const key = readCookie(headers, SETUP_COOKIE);
  return key && (await isSetupKey(db, key)) ? key : null;
}

export function isSetupKey(db: Db, key: string): Promise<boolean> {
  return hasUnexpiredSetupLink(db, hashSecret(key), new Date());
}

/**
 * Makes the user the owner if `key` is a valid setup key, and deletes all setup links. Of two concurrent claims, only
 * the one that deletes its own link succeeds.
 */
export function claimInstance(db: Db, key: string, { id, login }: UserProfile): Promise<boolean> {
  return db.transaction(async (tx) => {
    if (!(await isSetupKey(tx, key))) return false;
    if (!(await deleteAllSetupLinks(tx)).includes(hashSecret(key))) return false;
    await setOwnerId(tx, id);
    await recordInstanceEvents(tx, login, ["became the owner of the instance"]);
    return true;
  });
}

/** Returns the `state` parameter, which binds GitHub's redirect to the requesting browser without disclosing `key`. */
export function deriveManifestState(key: string): string {
  return hashSecret(`manifest ${key}`);
}
