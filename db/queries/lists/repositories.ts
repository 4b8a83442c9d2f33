import { and, desc, eq, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { policyVersion, repository } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";
import type { RepositoryRef } from "./references.ts";
import { REPOSITORY_REF } from "./references.ts";
import { buildScopeFilter } from "./scope.ts";

export function listRepositoryRefs(db: Db, scope: RepositoryScope): Promise<RepositoryRef[]> {
  return db
    .select(REPOSITORY_REF)
    .from(repository)
    .where(buildScopeFilter(scope, repository.id))
    .orderBy(sql`lower(${repository.owner}), lower(${repository.name})`);
}

export function listRepositoriesInScope(db: Db, scope: RepositoryScope): Promise<RepositoryRow[]> {
  return db
    .select()
    .from(repository)
    .where(buildScopeFilter(scope, repository.id))
    .orderBy(repository.owner, repository.name);
}

/** Lists the repositories in `scope`, optionally filtered by `accountId`, each with its newest policy version. */
export function listRepositoryPolicies(
  db: Db,
  scope: RepositoryScope,
  accountId?: number,
): Promise<{ repository: RepositoryRow; version: { id: number; body: Partial<Policy> } | null }[]> {
  const { id, body, scope: scopeKind, scopeId } = policyVersion;
  const newestVersion = db
    .select({ id, body })
    .from(policyVersion)
    .where(and(eq(scopeKind, "repository"), eq(scopeId, repository.id)))
    .orderBy(desc(id))
    .limit(1)
    .as("newest");
  return db
    .select({ repository, version: { id: newestVersion.id, body: newestVersion.body } })
    .from(repository)
    .leftJoinLateral(newestVersion, sql`true`)
    .where(
      and(
        buildScopeFilter(scope, repository.id),
        accountId === undefined ? undefined : eq(repository.accountId, accountId),
      ),
    )
    .orderBy(repository.owner, repository.name);
}
