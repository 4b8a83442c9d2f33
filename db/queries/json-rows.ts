import { type GetColumnData, type SQL, sql } from "drizzle-orm";
import { type PgColumn, PgDialect } from "drizzle-orm/pg-core";
import { drizzleOptions } from "#/db/database.ts";

type JsonRow<Columns extends Record<string, PgColumn>> = {
  [Key in keyof Columns]: GetColumnData<Columns[Key]>;
};

/**
 * A subquery that selects many rows as one value, so that one statement can read several tables. `fromClause` is the
 * text after FROM, and cannot have parameters. The SQL is rendered once, because Drizzle takes longer to build a wide
 * query than Postgres takes to run it.
 */
export function defineJsonRows<Columns extends Record<string, PgColumn>>(
  columns: Columns,
  fromClause: SQL,
  orderByColumns: PgColumn[],
): SQL<JsonRow<Columns>[]> {
  const columnEntries = Object.entries(columns);
  const columnListSql = sql.join(Object.values(columns), sql`, `);
  const rowsSql = sql`json_agg(json_build_array(${columnListSql}) order by ${sql.join(orderByColumns, sql`, `)})`;
  const query = new PgDialect(drizzleOptions).sqlToQuery(
    sql`(select coalesce(${rowsSql}, '[]')::text from ${fromClause})`,
  );
  const decodeRow = (row: unknown[]): JsonRow<Columns> =>
    Object.fromEntries(
      columnEntries.map(([key, column], index) => [
        key,
        row[index] === null ? null : column.mapFromDriverValue(row[index]),
      ]),
    ) as JsonRow<Columns>;
  return sql.raw(query.sql).mapWith((text: string) => (JSON.parse(text) as unknown[][]).map(decodeRow));
}
