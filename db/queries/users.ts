import { and, eq, gt, isNull, lt, or, type SQL } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { appUser, personalToken, session } from "#/db/schema/index.ts";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";

export type UserRow = typeof appUser.$inferSelect;

/**
 * A version for optimistic locking: an update that is conditional on `ciphertext` cannot overwrite the tokens of a
 * concurrent sign-in.
 */
type TokenVersion = { userId: number; ciphertext: string };

export async function upsertUser(db: Db, { id, ...columns }: UserRow): Promise<void> {
  await db
    .insert(appUser)
    .values({ id, ...columns })
    .onConflictDoUpdate({ target: appUser.id, set: columns });
}

/** Deletes the OAuth tokens, sessions and personal tokens of the user `userId`. */
export async function revokeUserAccess(db: Db, userId: number): Promise<void> {
  await db.update(appUser).set({ encryptedTokens: null }).where(eq(appUser.id, userId));
  await deleteUserSessions(db, userId);
  await db.delete(personalToken).where(eq(personalToken.personId, userId));
}

export async function findEncryptedTokens(db: Db, userId: number): Promise<string | null> {
  const [row] = await db
    .select({ ciphertext: appUser.encryptedTokens })
    .from(appUser)
    .where(eq(appUser.id, userId));
  return row?.ciphertext ?? null;
}

/** Returns false if the stored tokens are not `version`, or if another lease is valid at `now`. */
export async function acquireRenewalLease(
  db: Db,
  version: TokenVersion,
  now: Date,
  leaseMs: number,
): Promise<boolean> {
  const isUnleased = or(isNull(appUser.renewingUntil), lt(appUser.renewingUntil, now));
  const rows = await db
    .update(appUser)
    .set({ renewingUntil: new Date(now.getTime() + leaseMs) })
    .where(and(buildVersionFilter(version), isUnleased))
    .returning({ id: appUser.id });
  return rows.length > 0;
}

export async function releaseRenewalLease(db: Db, version: TokenVersion): Promise<void> {
  await db.update(appUser).set({ renewingUntil: null }).where(buildVersionFilter(version));
}

/** Stores `encryptedTokens` and releases the renewal lease. Returns false if the stored tokens are not `version`. */
export async function replaceEncryptedTokens(
  db: Db,
  version: TokenVersion,
  encryptedTokens: string | null,
): Promise<boolean> {
  const rows = await db
    .update(appUser)
    .set({ encryptedTokens, renewingUntil: null })
    .where(buildVersionFilter(version))
    .returning({ id: appUser.id });
  return rows.length > 0;
}

function buildVersionFilter({ userId, ciphertext }: TokenVersion): SQL | undefined {
  return and(eq(appUser.id, userId), eq(appUser.encryptedTokens, ciphertext));
}

export async function insertSession(db: Db, row: typeof session.$inferInsert): Promise<void> {
  await db.insert(session).values(row);
}

export async function findSessionUser(db: Db, digest: string, now: Date): Promise<UserRow | undefined> {
  const [row] = await db
    .select({ user: appUser })
    .from(session)
    .innerJoin(appUser, eq(appUser.id, session.personId))
    .where(and(eq(session.digest, digest), gt(session.expiresAt, now)));
  return row?.user;
}

export async function deleteSession(db: Db, digest: string): Promise<void> {
  await db.delete(session).where(eq(session.digest, digest));
}

export async function deleteUserSessions(db: Db, userId: number): Promise<void> {
  await db.delete(session).where(eq(session.personId, userId));
}

export async function deleteExpiredSessions(db: Db, now: Date): Promise<void> {
  await db.delete(session).where(lt(session.expiresAt, now));
}

export async function findUnexpiredToken(
  db: Db,
  digest: string,
  now: Date,
): Promise<{ user: UserRow; ceiling: AccessLevel; lastUsedAt: Date | null } | undefined> {
  const { ceiling, expiresAt, lastUsedAt } = personalToken;
  const [row] = await db
    .select({ user: appUser, ceiling, lastUsedAt })
    .from(personalToken)
    .innerJoin(appUser, eq(appUser.id, personalToken.personId))
    .where(and(eq(personalToken.digest, digest), or(isNull(expiresAt), gt(expiresAt, now))));
  return row;
}

export async function markTokenUsed(db: Db, digest: string, now: Date): Promise<void> {
  await db.update(personalToken).set({ lastUsedAt: now }).where(eq(personalToken.digest, digest));
}

export async function findUserLogin(db: Db, id: number): Promise<string | undefined> {
  const [row] = await db.select({ login: appUser.login }).from(appUser).where(eq(appUser.id, id));
  return row?.login;
}

export async function clearAllUserTokens(db: Db): Promise<void> {
  await db.update(appUser).set({ encryptedTokens: null });
}
