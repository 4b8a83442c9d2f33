export const ACCESS_LEVELS = ["read", "write", "admin"] as const;

/** A user's access level on a repository. GitHub's `triage` maps to `read`, and `maintain` to `write`. */
export type AccessLevel = (typeof ACCESS_LEVELS)[number];

export function hasAccessLevel(actualLevel: AccessLevel | undefined, requiredLevel: AccessLevel): boolean {
  return (
    actualLevel !== undefined && ACCESS_LEVELS.indexOf(actualLevel) >= ACCESS_LEVELS.indexOf(requiredLevel)
  );
}

export function getLowerAccessLevel(firstLevel: AccessLevel, secondLevel: AccessLevel): AccessLevel {
  return hasAccessLevel(firstLevel, secondLevel) ? secondLevel : firstLevel;
}

export type RepositoryPermission = "admin" | "write" | "read" | "none";
