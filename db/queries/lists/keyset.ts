import type { SQL, SQLWrapper } from "drizzle-orm";
import { and, desc, sql } from "drizzle-orm";
import type { PgSelect } from "drizzle-orm/pg-core";

export type PageRequest = { cursor?: string; limit: number };

export type Keyset = {
  /** The expression to select as the `cursor` column. */
  cursor: SQL<string>;
  order: SQL[];
  buildCursorFilter(cursor: string | undefined): SQL | undefined;
  /** Selects up to `page.limit + 1` rows after `page.cursor`. The extra row shows that a next page exists. */
  selectPage<Query extends PgSelect>(query: Query, page: PageRequest, ...filters: (SQL | undefined)[]): Query;
};

/**
 * Keyset pagination in descending order of (`timeColumn`, `idColumn`). A cursor is `<time>-<id>`, with 0 as the time if
 * there is no `timeColumn`. The time is in microseconds, which Postgres stores and a `Date` would lose.
 */
export function createKeyset(idColumn: SQLWrapper, timeColumn?: SQLWrapper): Keyset {
  const order = timeColumn ? [desc(timeColumn), desc(idColumn)] : [desc(idColumn)];
  function buildCursorFilter(cursor: string | undefined): SQL | undefined {
    if (!cursor) return undefined;
    const [epochMicroseconds, lastId] = cursor.split("-");
    if (!timeColumn) return sql`${idColumn} < ${lastId}::text::bigint`;
    return sql`(${timeColumn}, ${idColumn}) < (timestamptz 'epoch' + ${`${epochMicroseconds} microseconds`}::text::interval, ${lastId}::text::bigint)`;
  }
  return {
    cursor: timeColumn
      ? sql`(extract(epoch from ${timeColumn}) * 1000000)::bigint || '-' || ${idColumn}`
      : sql`'0-' || ${idColumn}`,
    order,
    buildCursorFilter,
    selectPage: (query, { cursor, limit: maxRowCount }, ...filters) =>
      query
        .where(and(...filters, buildCursorFilter(cursor)))
        .orderBy(...order)
        .limit(maxRowCount + 1),
  };
}

/** Compares `a.cursor` and `b.cursor`, to sort rows of several tables in keyset order. */
export function compareCursors(a: { cursor: string }, b: { cursor: string }): number {
  return b.cursor.localeCompare(a.cursor, "en", { numeric: true });
}
