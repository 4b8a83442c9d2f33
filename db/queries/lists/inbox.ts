import type { SQL } from "drizzle-orm";
import { and, count, eq, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { effect, pull } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { PageRequest } from "./keyset.ts";
import { waitingPullIds } from "./pull-status.ts";
import { isListed, pullKeyset } from "./pulls.ts";
import { buildScopeFilter } from "./scope.ts";

/** The status is an SQL literal, because Postgres cannot match a parameter to the partial index `effect_held_index`. */
export const isHeld = sql`${effect.status} = 'held'`;

export async function listInboxPullIds(
  db: Db,
  scope: RepositoryScope,
  page: PageRequest,
  authorId?: number,
): Promise<number[]> {
  const rows = await pullKeyset.selectPage(
    db.select({ id: pull.id }).from(pull).$dynamic(),
    page,
    buildInboxFilter(scope),
    authorId === undefined ? undefined : eq(pull.authorId, authorId),
  );
  return rows.map(({ id }) => id);
}

/** Returns the API's fields: `all` counts the inbox's pull requests, and `mine` those that `authorId` opened. */
export async function countInboxPulls(
  db: Db,
  scope: RepositoryScope,
  authorId: number,
): Promise<{ all: number; mine: number }> {
  const [pullCounts = { all: 0, mine: 0 }] = await db
    .select({ all: count(), mine: count(sql`case when ${eq(pull.authorId, authorId)} then 1 end`) })
    .from(pull)
    .where(buildInboxFilter(scope));
  return pullCounts;
}

/**
 * Matches the inbox's pull requests in `scope`. It reads only small index ranges, so the cost does not depend on the
 * total number of pull requests.
 */
function buildInboxFilter(scope: RepositoryScope): SQL | undefined {
  const inboxPullIds = sql`select pull_id from ${effect} where ${isHeld} union select id from ${pull} where attention_reasons <> '[]' union ${waitingPullIds}`;
  return and(
    sql`${pull.id} = any(array(${inboxPullIds}))`,
    eq(pull.state, "open"),
    isListed,
    buildScopeFilter(scope, pull.repositoryId),
  );
}
