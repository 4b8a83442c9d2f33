import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "#/db/database.ts";
import {
  acquireRenewalLease,
  deleteUserSessions,
  findEncryptedTokens,
  releaseRenewalLease,
  replaceEncryptedTokens,
} from "#/db/queries/users.ts";
import type { SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import type { GitHubApi } from "#/lib/adapters/github/api.ts";
import { GitHubUnauthorizedError } from "#/lib/adapters/github/errors.ts";
import {
  createUserApi,
  type OAuthClient,
  type OAuthTokens,
  refreshOAuthTokens,
  TOKEN_REFRESH_TIMEOUT_MS,
} from "#/lib/adapters/github/user.ts";

export type OAuthTokenStore = { db: Db; secretCipher: SecretCipher; client: OAuthClient };

/** The user's OAuth tokens are invalid, and the user must sign in again. */
export class TokenRevokedError extends Error {}

type StoredTokens = OAuthTokens & { userId: number; ciphertext: string };

const RENEWAL_MARGIN_MS = 5 * 60_000;
const LEASE_MS = 2 * TOKEN_REFRESH_TIMEOUT_MS;
const POLL_INTERVAL_MS = 100;

export function encryptOAuthTokens(secretCipher: SecretCipher, userId: number, tokens: OAuthTokens): string {
  return secretCipher.encrypt(JSON.stringify(tokens), `grant ${userId}`);
}

/** Calls `callApi` with the access token of `userId`, refreshing the token if necessary. */
export async function withUserToken<Result>(
  store: OAuthTokenStore,
  userId: number,
  callApi: (api: GitHubApi) => Promise<Result>,
): Promise<Result> {
  const callWithTokens = ({ accessToken }: StoredTokens): Promise<Result> =>
    callApi(createUserApi(store.client.apiUrl, accessToken));
  const tokens = await loadTokens(store, userId);
  if (tokens.expiresAt === null || tokens.expiresAt - RENEWAL_MARGIN_MS > Date.now()) {
    try {
      return await callWithTokens(tokens);
    } catch (error) {
      // The token was revoked, or another process just refreshed it. `renewTokens` handles both cases.
      if (!(error instanceof GitHubUnauthorizedError)) throw error;
    }
  }
  return callWithTokens(await renewTokens(store, tokens));
}

async function loadTokens({ db, secretCipher }: OAuthTokenStore, userId: number): Promise<StoredTokens> {
  const ciphertext = await findEncryptedTokens(db, userId);
  const plaintext = ciphertext && secretCipher.decrypt(ciphertext, `grant ${userId}`);
  if (!ciphertext || !plaintext)
    throw new TokenRevokedError(`User ${userId} has no decryptable OAuth tokens.`);
  return { ...(JSON.parse(plaintext) as OAuthTokens), userId, ciphertext };
}

/**
 * Replaces `previousTokens`. A refresh token is single-use, so the process that holds the lease exchanges it, and the
 * other processes poll for the new tokens.
 */
async function renewTokens(store: OAuthTokenStore, previousTokens: StoredTokens): Promise<StoredTokens> {
  for (;;) {
    if (await acquireRenewalLease(store.db, previousTokens, new Date(), LEASE_MS))
      await exchangeRefreshToken(store, previousTokens);
    const currentTokens = await loadTokens(store, previousTokens.userId);
    if (currentTokens.ciphertext !== previousTokens.ciphertext) return currentTokens;
    await sleep(POLL_INTERVAL_MS);
  }
}

async function exchangeRefreshToken(
  { db, secretCipher, client }: OAuthTokenStore,
  previousTokens: StoredTokens,
): Promise<void> {
  let tokens: OAuthTokens | null;
  try {
    tokens = previousTokens.refreshToken
      ? await refreshOAuthTokens(client, previousTokens.refreshToken)
      : null;
  } catch (error) {
    await releaseRenewalLease(db, previousTokens);
    throw error;
  }
  const { userId } = previousTokens;
  const isReplaced = await replaceEncryptedTokens(
    db,
    previousTokens,
    tokens && encryptOAuthTokens(secretCipher, userId, tokens),
  );
  if (isReplaced && !tokens) await deleteUserSessions(db, userId);
}
