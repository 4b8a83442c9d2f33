import type { Db } from "#/db/database.ts";
import { listRepositoriesWithAccounts } from "#/db/queries/accounts.ts";
import type { SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import { isNotFound } from "#/lib/adapters/github/api.ts";
import { GitHubUnauthorizedError } from "#/lib/adapters/github/errors.ts";
import { createAccessLevelReader } from "#/lib/adapters/github/read-levels.ts";
import type { OAuthClient } from "#/lib/adapters/github/user.ts";
import { createAsyncCache } from "#/lib/concurrency/async-cache.ts";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import { type AccessRights, computeRights, type ManagedRepository } from "#/lib/domain/access/rights.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { getAccountBlockReason } from "#/lib/workflows/sweep/accounts.ts";
import {
  type AuthenticatedIdentity,
  authenticateCredential,
  type RequestCredential,
} from "./authenticate.ts";
import { TokenRevokedError, withUserToken } from "./oauth-tokens.ts";
import { readOwnerId } from "./owner.ts";
import type { UserProfile } from "./sessions.ts";

export type Viewer = UserProfile & AccessRights & Pick<AuthenticatedIdentity, "via" | "ceiling">;

/** The App's credentials can change at run time, so the dependencies are getters. */
export type AuthDependencies = {
  db: Db;
  secretCipher: SecretCipher;
  getServices(): Services | null;
  getOAuthClient(): OAuthClient | null;
};

/** Returns null if `credential` is unknown, expired or revoked. */
export type ViewerFinder = (credential: RequestCredential) => Promise<Viewer | null>;

/** The permission lookup on GitHub failed, so the request is rejected. */
export class PermissionLookupError extends Error {}

// Access must end within 60 s of its revocation on GitHub, and an event stream rechecks it every 5 s.
const REFRESH_AFTER_MS = 30_000;
const MAX_AGE_MS = 50_000;

export function createViewerFinder(dependencies: AuthDependencies): ViewerFinder {
  const { db, secretCipher } = dependencies;
  const readLevels = createAccessLevelReader();
  const getCachedLevels = createAsyncCache<Map<number, AccessLevel>>({
    maxEntries: 2000,
    ttlMs: MAX_AGE_MS,
    refreshAfterMs: REFRESH_AFTER_MS,
  });

  return async (credential) => {
    const [identity, client] = [await authenticateCredential(db, credential), dependencies.getOAuthClient()];
    if (!identity?.user.encryptedTokens || !client) return null;
    const { user, via, ceiling } = identity;
    const { id, login, name, signedInAt } = user;
    const [repositories, ownerId] = await Promise.all([
      loadManagedRepositories(dependencies.getServices()),
      readOwnerId(db),
    ]);
    // A new sign-in, or a connected or transferred repository, changes the key and so bypasses the cache.
    const cacheKey = [
      id,
      signedInAt.getTime(),
      repositories.reduce((accountIdSum, { accountId }) => accountIdSum + accountId, 0),
    ].join();
    const githubLevelsByRepositoryId = await getCachedLevels(cacheKey, () =>
      withUserToken({ db, secretCipher, client }, id, (api) => readLevels(api, id)),
    ).catch((cause) =>
      cause instanceof TokenRevokedError
        ? null
        : Promise.reject(
            new PermissionLookupError(`Could not read the permissions of user ${id}.`, { cause }),
          ),
    );
    if (!githubLevelsByRepositoryId) return null;
    const accessRights = computeRights({
      githubLevelsByRepositoryId,
      repositories,
      isInstanceOwner: ownerId === id,
      maxLevel: ceiling,
    });
    return { id, login, name, via, ceiling, ...accessRights };
  };
}

async function loadManagedRepositories(services: Services | null): Promise<ManagedRepository[]> {
  // If GitHub rejects the App's key, no repository is visible, but the owner can still sign in to replace it.
  const appIdentity = await services?.github.getIdentity().catch((cause) => {
    if (cause instanceof GitHubUnauthorizedError || isNotFound(cause)) return null;
    throw new PermissionLookupError("Could not read the App's identity from GitHub.", { cause });
  });
  if (!services || !appIdentity) return [];
  const allowlist = { ownerId: appIdentity.ownerId, names: services.allowedAccounts };
  const rows = await listRepositoriesWithAccounts(services.db);
  return rows
    .filter((row) => getAccountBlockReason(row.account, allowlist) === null)
    .map((row) => ({ id: row.id, accountId: row.account.id, isConnected: row.removedAt === null }));
}
