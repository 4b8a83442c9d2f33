import { type AccessLevel, getLowerAccessLevel, hasAccessLevel } from "./levels.ts";

/** A repository of an allowed account. */
export type ManagedRepository = { id: number; accountId: number; isConnected: boolean };

export type AccessRights = {
  isOwner: boolean;
  /** The access level by repository id. A repository without an entry is hidden from the user. */
  levelsByRepositoryId: ReadonlyMap<number, AccessLevel>;
  /**
   * The access level by account id: `admin` if the user administers all its connected repositories, `read` if any is
   * visible.
   */
  levelsByAccountId: ReadonlyMap<number, AccessLevel>;
};

export type AccessInputs = {
  /** The user's access levels on GitHub, by repository id. */
  githubLevelsByRepositoryId: ReadonlyMap<number, AccessLevel>;
  repositories: ManagedRepository[];
  isInstanceOwner: boolean;
  /** The maximum access level of a personal token, or `admin` for a session. */
  maxLevel: AccessLevel;
};

export function computeRights({
  githubLevelsByRepositoryId,
  repositories,
  isInstanceOwner,
  maxLevel,
}: AccessInputs): AccessRights {
  const levelsByRepositoryId = new Map<number, AccessLevel>();
  const levelsByAccountId = new Map<number, AccessLevel>();
  for (const { id, accountId } of repositories) {
    const level = githubLevelsByRepositoryId.get(id);
    if (!level) continue;
    levelsByRepositoryId.set(id, getLowerAccessLevel(level, maxLevel));
    levelsByAccountId.set(accountId, "read");
  }
  const connectedRepositories = repositories.filter(({ isConnected }) => isConnected);
  const nonAdminAccountIds = new Set(
    connectedRepositories
      .filter(({ id }) => levelsByRepositoryId.get(id) !== "admin")
      .map(({ accountId }) => accountId),
  );
  for (const { accountId } of connectedRepositories)
    if (!nonAdminAccountIds.has(accountId)) levelsByAccountId.set(accountId, "admin");
  return { isOwner: isInstanceOwner && maxLevel === "admin", levelsByRepositoryId, levelsByAccountId };
}

export function getAccountAccessLevel(
  { isOwner, levelsByAccountId }: AccessRights,
  accountId: number,
): AccessLevel | undefined {
  return isOwner ? "admin" : levelsByAccountId.get(accountId);
}

/**
 * Compares `actualLevel` with `requiredLevel`. Callers must respond to `hidden` exactly as to a resource that does not
 * exist.
 */
export function checkAccessLevel(
  actualLevel: AccessLevel | undefined,
  requiredLevel: AccessLevel,
): "allowed" | "forbidden" | "hidden" {
  if (actualLevel === undefined) return "hidden";
  return hasAccessLevel(actualLevel, requiredLevel) ? "allowed" : "forbidden";
}
