import { and, eq, gt, lt } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { setupLink } from "#/db/schema/index.ts";

export async function insertSetupLink(db: Db, hash: string, expiresAt: Date): Promise<void> {
  await db.insert(setupLink).values({ hash, expiresAt });
}

export async function hasUnexpiredSetupLink(db: Db, hash: string, now: Date): Promise<boolean> {
  return (await db.$count(setupLink, and(eq(setupLink.hash, hash), gt(setupLink.expiresAt, now)))) > 0;
}

export async function deleteExpiredSetupLinks(db: Db, now: Date): Promise<void> {
  await db.delete(setupLink).where(lt(setupLink.expiresAt, now));
}

/** Returns the hashes of the deleted links. */
export async function deleteAllSetupLinks(db: Db): Promise<string[]> {
  return (await db.delete(setupLink).returning()).map(({ hash }) => hash);
}
