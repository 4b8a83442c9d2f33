import type { Account, Permissions, Repository, Role } from "#/test/fakes/github/model/entities.ts";
import { createNotFoundError, HttpError } from "#/test/fakes/github/model/errors.ts";
import type { ApiCaller, InstallationCaller } from "./tokens.ts";

const ROLES_IN_ASCENDING_ORDER: Role[] = ["read", "triage", "write", "maintain", "admin"];

/** The access required for an action: a permission for an App, a role for a user. */
export interface AccessRequirement {
  permission: `${string}:${"read" | "write"}`;
  role?: Role;
}

export function findRole(account: Account, repository: Repository): Role | undefined {
  return repository.rolesByCollaborator.get(account) ?? (repository.isPrivate ? undefined : "read");
}

export function hasRole(account: Account, repository: Repository, minRole: Role): boolean {
  const role = findRole(account, repository);
  return (
    role !== undefined && ROLES_IN_ASCENDING_ORDER.indexOf(role) >= ROLES_IN_ASCENDING_ORDER.indexOf(minRole)
  );
}

export function hasPermission(permissions: Permissions, permissionName: string, level: string): boolean {
  return (
    permissions[permissionName] === level || (permissions[permissionName] === "write" && level === "read")
  );
}

export function isRepositoryInScope(
  { installation, repositories }: InstallationCaller,
  repository: Repository,
): boolean {
  return installation.repositories.has(repository) && (repositories?.includes(repository) ?? true);
}

export function canAccessRepository(caller: ApiCaller, repository: Repository): boolean {
  if (caller.kind === "installation") return isRepositoryInScope(caller, repository) || !repository.isPrivate;
  return caller.kind === "user" && hasRole(caller.account, repository, "read");
}

/**
 * Throws unless `caller` has `permission` (an App) or `role` (a user) on `repository`. An inaccessible repository
 * causes a 404, not a 403.
 */
export function authorizeCaller(
  caller: ApiCaller,
  repository: Repository,
  { permission, role = "read" }: AccessRequirement,
): void {
  if (caller.kind === "app") throw new HttpError(401, "Bad credentials");
  if (!canAccessRepository(caller, repository)) throw createNotFoundError();

  const [permissionName = "", level = ""] = permission.split(":");
  if (level === "write" && repository.isArchived) {
    throw new HttpError(403, "Repository was archived so is read-only.");
  }
  if (caller.kind === "user") {
    if (!hasRole(caller.account, repository, role)) throw new HttpError(403, `Must have ${role} access`);
    return;
  }
  const isPublicRead = !repository.isPrivate && level === "read" && role === "read";
  const isGranted = [caller.permissions, caller.installation.permissions].every((permissions) =>
    hasPermission(permissions, permissionName, level),
  );
  if (!isPublicRead && !(isGranted && isRepositoryInScope(caller, repository))) {
    const headers = { "x-accepted-github-permissions": `${permissionName}=${level}` };
    throw new HttpError(403, "Resource not accessible by integration", undefined, headers);
  }
}
