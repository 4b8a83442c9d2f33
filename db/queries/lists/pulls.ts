import { and, desc, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { isNotTrial } from "#/db/queries/trials.ts";
import { pull, repository } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { Decision } from "#/lib/domain/findings/decision.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { PageRequest } from "./keyset.ts";
import { createKeyset } from "./keyset.ts";
import { buildSearchFilters } from "./pull-search.ts";
import { buildScopeFilter } from "./scope.ts";

export type PullQuery = PageRequest & {
  search?: string;
  state?: PullRow["state"];
  decision?: Decision;
  author?: string;
  mergedUnfixed?: boolean; // The API's field: whether to list only pull requests merged with unfixed findings.
};

/** A search scans this many of the newest rows per requested result before it uses the full-text index. */
const SCAN_ROWS_PER_RESULT = 30;

/** `updatedAt` is null until the first sync, and until then the row has no title or author to show. */
export const isListed = and(isNotTrial, isNotNull(pull.updatedAt));

export const pullKeyset = createKeyset(pull.id, pull.updatedAt);

export async function findPullByNumber(
  db: Db,
  scope: RepositoryScope,
  { owner, repo, number }: { owner: string; repo: string; number: number },
): Promise<Pick<PullRow, "id" | "repositoryId"> | undefined> {
  const [row] = await db
    .select({ id: pull.id, repositoryId: pull.repositoryId })
    .from(pull)
    .innerJoin(repository, eq(repository.id, pull.repositoryId))
    .where(
      and(
        buildScopeFilter(scope, repository.id),
        eq(sql`lower(${repository.owner})`, owner.toLowerCase()),
        eq(sql`lower(${repository.name})`, repo.toLowerCase()),
        eq(pull.number, number),
      ),
    );
  return row;
}

/** Returns up to `query.limit + 1` ids, like `Keyset.selectPage`. */
export async function searchPullIds(db: Db, scope: RepositoryScope, query: PullQuery): Promise<number[]> {
  const { search, state, decision, author, mergedUnfixed: isMergedUnfixed, cursor } = query;
  const maxRowCount = query.limit + 1;
  const { textFilter: isMatch, repositoryFilter } = buildSearchFilters(search ?? "");
  const filter = and(
    isListed,
    repositoryFilter,
    buildScopeFilter(scope, pull.repositoryId),
    state && eq(pull.state, state),
    decision && eq(pull.decision, decision),
    author ? sql`lower(${pull.author}) = lower(${author})` : undefined,
    isMergedUnfixed ? sql`${pull.isMergedUnfixed}` : undefined,
    pullKeyset.buildCursorFilter(cursor),
  );
  const selectNewestIds = async (rowsSql: SQL, condition?: SQL): Promise<number[]> => {
    const matchingRows = await db
      .select({ id: sql`${pull.id}`.mapWith(Number) })
      .from(sql`${rowsSql} as ${pull}`)
      .where(condition)
      .orderBy(...pullKeyset.order)
      .limit(maxRowCount);
    return matchingRows.map(({ id }) => id);
  };
  if (!search?.trim()) return selectNewestIds(sql`${pull}`, filter);

  // Postgres cannot estimate how common a prefix is, and each plan is slow for one case. A common prefix is found by
  // scanning the newest rows, and a rare one through the GIN index, where `offset 0` prevents the ordered scan.
  const recentPulls = db
    .select({ id: pull.id, updatedAt: pull.updatedAt, searchVector: pull.searchVector })
    .from(pull)
    .where(filter);
  const recentMatchIds = await selectNewestIds(
    sql`${recentPulls.orderBy(...pullKeyset.order).limit(maxRowCount * SCAN_ROWS_PER_RESULT)}`,
    isMatch,
  );
  if (recentMatchIds.length === maxRowCount) return recentMatchIds;
  return selectNewestIds(sql`(select id, updated_at from ${pull} where ${and(filter, isMatch)} offset 0)`);
}

/**
 * Finds the pull request that matches `selector`. If several have the same `headRef`, it prefers an open pull request,
 * and then the highest number.
 */
export async function findPullId(
  db: Db,
  scope: RepositoryScope,
  selector: { number: number } | { headRef: string },
): Promise<number | undefined> {
  const isSelected =
    "number" in selector ? eq(pull.number, selector.number) : eq(pull.headRef, selector.headRef);
  const [row] = await db
    .select({ id: pull.id })
    .from(pull)
    .where(and(buildScopeFilter(scope, pull.repositoryId), isSelected))
    .orderBy(desc(eq(pull.state, "open")), desc(pull.number))
    .limit(1);
  return row?.id;
}
