import { type Placeholder, type Query, type SQL, sql } from "drizzle-orm";
import type { SelectedFieldsOrdered } from "drizzle-orm/pg-core";
import { drizzle } from "drizzle-orm/pg-proxy";
import { type Db, drizzleOptions } from "./database.ts";

/**
 * `Values` with a placeholder for each value except null and undefined. Drizzle encodes a placeholder for its column in
 * `values` and `set`. Elsewhere, a date or a JSON value needs `sql.param(placeholder, column)`.
 */
export type Placeholders<Values> = { [Key in keyof Values]: SQL | Extract<Values[Key], null | undefined> };

type QueryBuilder<Result> = PromiseLike<Result> & { prepare(name: string): unknown };

/** The parts of Drizzle's prepared query that do not depend on the session. */
type QueryTemplate = { getQuery(): Query; fields?: SelectedFieldsOrdered; joinsNotNullableMap?: object };

let builderDb: Db | undefined;

/**
 * Returns a function that runs the query of `buildQuery` on any database or transaction. Use it for frequent queries,
 * because Drizzle takes longer to render a query than Postgres takes to run it, and binds a prepared query to one
 * session. The SQL is rendered once for each combination of defined and null keys.
 */
export function defineQuery<Values extends object, Result>(
  buildQuery: (db: Db, placeholders: Placeholders<Values>) => QueryBuilder<Result>,
): (db: Db, values: Values) => Promise<Result> {
  const templatesByCacheKey = new Map<string, QueryTemplate>();

  function buildTemplate(values: Values): QueryTemplate {
    builderDb ??= drizzle(() => Promise.reject(new Error("buildQuery must not execute SQL")), drizzleOptions);
    return buildQuery(builderDb, toPlaceholders(values)).prepare("template") as QueryTemplate;
  }

  return async (db, values) => {
    const template = templatesByCacheKey.getOrInsertComputed(buildCacheKey(values), () =>
      buildTemplate(values),
    );
    const query = db._.session.prepareQuery(template.getQuery(), template.fields, "template", true);
    Object.assign(query, { joinsNotNullableMap: template.joinsNotNullableMap });
    return (await query.execute(values as Record<string, unknown>)) as Result;
  };
}

/**
 * Like `defineQuery`, for the rows that match any of `lookupKeys`. An empty list runs no query. The SQL is rendered
 * once for each length of `lookupKeys`, so the list must be short.
 */
export function defineListQuery<Row>(
  buildQuery: (db: Db, placeholders: Placeholder[]) => QueryBuilder<Row[]>,
): (db: Db, lookupKeys: (number | string)[]) => Promise<Row[]> {
  const runQuery = defineQuery((db, placeholders) => buildQuery(db, Object.values(placeholders)));
  return async (db, lookupKeys) => (lookupKeys.length === 0 ? [] : runQuery(db, { ...lookupKeys }));
}

function buildCacheKey(values: object): string {
  return Object.entries(values)
    .map(([key, value]) => (isNullish(value) ? `${key}=${value}` : key))
    .join();
}

/** A null in `values` gets no placeholder, because Drizzle would encode it as a date or as JSON. */
function toPlaceholders<Values extends object>(values: Values): Placeholders<Values> {
  const entries = Object.entries(values).map(([key, value]) => [
    key,
    isNullish(value) ? value : sql.placeholder(key),
  ]);
  return Object.fromEntries(entries);
}

function isNullish(value: unknown): boolean {
  return value === null || value === undefined;
}
