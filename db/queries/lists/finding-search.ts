import { and, count, desc, type SQL, sql } from "drizzle-orm";
import type { SelectedFields } from "drizzle-orm/pg-core";
import type { Db } from "#/db/database.ts";
import { findingIndex } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { buildFacetKey, type FacetFilter } from "#/lib/domain/findings/facets.ts";
import { createKeyset, type PageRequest } from "./keyset.ts";
import { buildScopeFilter } from "./scope.ts";

/** `from` and `to` are an inclusive range of UTC dates. */
export type FindingSearch = { facets: FacetFilter; from?: string; to?: string };

/** A search scans this many of the newest rows before it uses the GIN index. */
const SCAN_ROW_COUNT = 10_000;

const { findingId, repositoryId, raisedAt, keys } = findingIndex;

export const findingKeyset = createKeyset(findingId, raisedAt);

/**
 * Returns up to `page.limit + 1` ids, like `Keyset.selectPage`.
 *
 * Postgres cannot estimate how often several keys occur together, so this function chooses the plan. A common
 * combination fills the page from the newest rows. A rare combination has few matches, which are read through the GIN
 * index.
 */
export async function searchFindingIds(
  db: Db,
  scope: RepositoryScope,
  { facets, from: startDate, to: endDate }: FindingSearch,
  page: PageRequest,
  scanRowCount = SCAN_ROW_COUNT,
): Promise<number[]> {
  // One repository is scanned through its own index. Postgres must choose that index to get this order, provided that
  // `repositoryId` is not a constant. With `=`, it may scan the rows of all repositories instead.
  const isSingleRepository = scope.repositoryIds.length === 1;
  const order = isSingleRepository ? [desc(repositoryId), ...findingKeyset.order] : findingKeyset.order;
  const selectNewestIds = async (rowsSql: SQL, condition?: SQL): Promise<number[]> => {
    const query = db
      .select({ id: sql`${findingId}`.mapWith(Number) })
      .from(sql`${rowsSql} as ${findingIndex}`);
    const matchingRows = await query
      .where(condition)
      .orderBy(...order)
      .limit(page.limit + 1);
    return matchingRows.map(({ id }) => id);
  };
  const rangeFilter = and(
    startDate ? sql`${raisedAt} >= ${startDate}::text::date::timestamp at time zone 'utc'` : undefined,
    endDate ? sql`${raisedAt} < (${endDate}::text::date + 1)::timestamp at time zone 'utc'` : undefined,
    findingKeyset.buildCursorFilter(page.cursor),
    isSingleRepository ? sql`${repositoryId} = any(array[${scope.repositoryIds[0]}::bigint])` : undefined,
  );
  const selectNewestRows = (columns: SelectedFields) =>
    db
      .select(columns)
      .from(findingIndex)
      .where(rangeFilter)
      .orderBy(...order);

  // `is true` keeps the scope a filter on the ordered scan, where a join would read the whole subquery.
  const isInScope = sql`(${buildScopeFilter(scope, repositoryId)}) is true`;
  const ids = await selectNewestIds(
    sql`${selectNewestRows({ findingId, repositoryId, raisedAt, keys }).limit(scanRowCount)}`,
    and(isInScope, buildFacetSql(facets)),
  );
  if (ids.length > page.limit) return ids;
  const [rowCounts] = await db
    .select({ scannedCount: count(), inScopeCount: count(sql`case when ${isInScope} then 1 end`) })
    .from(sql`${selectNewestRows({ repositoryId }).limit(scanRowCount + 1)} as ${findingIndex}`);
  if (!rowCounts || rowCounts.scannedCount <= scanRowCount) return ids;

  // If most rows are in the scope, reading its index entries costs more than filtering the other facets' matches.
  const isScopeSelective = isSingleRepository || rowCounts.inScopeCount < rowCounts.scannedCount / 2;
  const isMatch = buildFacetSql({
    ...facets,
    repository: isScopeSelective ? scope.repositoryIds : undefined,
  });
  // `offset 0` prevents the ordered scan.
  return selectNewestIds(
    sql`(select finding_id, repository_id, raised_at from ${findingIndex} where ${isMatch ?? sql`true`} offset 0)`,
    and(rangeFilter, isInScope),
  );
}

/**
 * Builds the filter for `facets`. Each list is a subquery, which hides its values from the planner. For common values,
 * the planner would otherwise scan the table.
 */
function buildFacetSql(facets: FacetFilter): SQL | undefined {
  return and(
    ...Object.entries(facets).map(([facet, facetValues]) => {
      if (!facetValues) return undefined;
      const facetKeysJson = JSON.stringify(facetValues.map((facetValue) => buildFacetKey(facet, facetValue)));
      return sql`${keys} && array(select jsonb_array_elements_text(${facetKeysJson}::text::jsonb))`;
    }),
  );
}
