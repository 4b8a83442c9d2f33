import type { Db } from "#/db/database.ts";
import { deleteExpiredSessions, deleteSession, insertSession, upsertUser } from "#/db/queries/users.ts";
import type { SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import { type TokenResponse, toOAuthTokens } from "#/lib/adapters/github/user.ts";
import { SESSION_TTL_SECONDS } from "./cookie.ts";
import { encryptOAuthTokens } from "./oauth-tokens.ts";
import { generateSecret, hashSecret } from "./secret.ts";

export type UserProfile = { id: number; login: string; name: string | null };

/** Resolves to the value of the session's cookie. */
export async function startSession(
  { db, secretCipher }: { db: Db; secretCipher: SecretCipher },
  { id, login, name }: UserProfile,
  tokens: TokenResponse,
): Promise<string> {
  const [secret, now] = [generateSecret(), new Date()];
  const encryptedTokens = encryptOAuthTokens(secretCipher, id, toOAuthTokens(tokens));
  await db.transaction(async (tx) => {
    await upsertUser(tx, { id, login, name, encryptedTokens, renewingUntil: null, signedInAt: now });
    await deleteExpiredSessions(tx, now);
    const expiresAt = new Date(now.getTime() + SESSION_TTL_SECONDS * 1000);
    await insertSession(tx, { digest: hashSecret(secret), personId: id, expiresAt });
  });
  return secret;
}

export async function endSession(db: Db, secret: string): Promise<void> {
  await deleteSession(db, hashSecret(secret));
}
