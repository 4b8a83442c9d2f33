import type { Db } from "#/db/database.ts";
import { findSessionUser, findUnexpiredToken, markTokenUsed, type UserRow } from "#/db/queries/users.ts";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import { readSessionCookie } from "./cookie.ts";
import { hashSecret } from "./secret.ts";

export type RequestCredential = { kind: "session" | "token"; secret: string };

// `via` is the kind of the credential, and `ceiling` is its maximum access level. Both keys are public API fields.
export type AuthenticatedIdentity = { user: UserRow; via: RequestCredential["kind"]; ceiling: AccessLevel };

const LAST_USED_PRECISION_MS = 60_000;

/** A bearer token takes precedence over the cookie. Other schemes are ignored, because a reverse proxy may use them. */
export function readCredential(headers: Headers, origin: string): RequestCredential | null {
  const bearerMatch = /^bearer\b\s*(.*)$/i.exec(headers.get("authorization") ?? "");
  if (bearerMatch) return { kind: "token", secret: bearerMatch[1] ?? "" };
  const secret = readSessionCookie(headers, origin);
  return secret ? { kind: "session", secret } : null;
}

export function authenticateCredential(
  db: Db,
  { kind, secret }: RequestCredential,
): Promise<AuthenticatedIdentity | null> {
  return (kind === "session" ? findSessionIdentity : findTokenIdentity)(db, hashSecret(secret), new Date());
}

async function findSessionIdentity(db: Db, digest: string, now: Date): Promise<AuthenticatedIdentity | null> {
  const user = await findSessionUser(db, digest, now);
  return user ? { user, via: "session", ceiling: "admin" } : null;
}

async function findTokenIdentity(db: Db, digest: string, now: Date): Promise<AuthenticatedIdentity | null> {
  const row = await findUnexpiredToken(db, digest, now);
  if (!row) return null;
  if (now.getTime() - (row.lastUsedAt?.getTime() ?? 0) >= LAST_USED_PRECISION_MS) {
    await markTokenUsed(db, digest, now);
  }
  return { user: row.user, via: "token", ceiling: row.ceiling };
}
