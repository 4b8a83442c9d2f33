import type { SQL, SQLWrapper } from "drizzle-orm";
import { eq, isNotNull, sql } from "drizzle-orm";
import { buildAnyOfIdsSql } from "#/db/queries/any-of-ids.ts";
import { repository } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";

/**
 * Matches `column` against `repositoryIds`. A single id is compared with `=`, so that Postgres can read an index on
 * (repository, time) in order.
 */
export function buildScopeFilter({ repositoryIds }: RepositoryScope, column: SQLWrapper): SQL {
  return eq(column, repositoryIds.length === 1 ? repositoryIds[0] : buildAnyOfIdsSql(repositoryIds));
}

/** Matches each account that has a repository in `scope`, and every account for the instance's owner. */
export function buildAccountScopeFilter(scope: RepositoryScope, column: SQLWrapper): SQL {
  if (scope.includesInstance) return isNotNull(column);
  return sql`${column} in (select account_id from ${repository} visible where ${buildScopeFilter(scope, sql`visible.id`)})`;
}
