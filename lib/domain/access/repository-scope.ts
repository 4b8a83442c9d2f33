import type { AccessRights } from "./rights.ts";

declare const brand: unique symbol;

/**
 * The repositories that a request may read. Every API query over several repositories takes one, and only
 * `getRepositoryScope` creates one, so a query that omits the viewer's rights does not compile.
 */
export type RepositoryScope = {
  readonly [brand]: true;
  readonly repositoryIds: number[];
  /** Whether rows that belong to no repository are included. */
  readonly includesInstance: boolean;
};

/** With `repositoryId`, the scope contains only that repository, and is empty if `rights` has no level on it. */
export function getRepositoryScope(
  { levelsByRepositoryId, isOwner }: AccessRights,
  repositoryId?: number,
): RepositoryScope {
  return {
    repositoryIds: [...levelsByRepositoryId.keys()].filter((id) => id === (repositoryId ?? id)),
    includesInstance: isOwner && repositoryId === undefined,
  } as RepositoryScope;
}
