import type { ExtractTablesWithRelations } from "drizzle-orm";
import type { PgDatabase, PgQueryResultHKT, PgTransaction } from "drizzle-orm/pg-core";
import * as schema from "./schema/index.ts";

type Schema = typeof schema;

export const drizzleOptions = { schema, casing: "snake_case" } as const;

/**
 * A client of either driver. The result type of `execute` depends on the driver, so read rows with the query builder.
 */
export type Db = PgDatabase<PgQueryResultHKT, Schema>;

/** A transaction, assignable to `Db`. On the embedded database, using the outer `Db` inside a transaction deadlocks. */
export type Tx = PgTransaction<PgQueryResultHKT, Schema, ExtractTablesWithRelations<Schema>>;

export type Database = {
  db: Db;
  /**
   * Executes raw SQL, for libraries that generate their own. Without `values`, `text` may contain several statements.
   */
  executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  /** Subscribes to the messages of `publishMessage` on `channel`, and resolves to the unsubscribe function. */
  listen(channel: string, onNotify: (payload: string) => void): Promise<() => Promise<void>>;
  /** Writes to stderr which sessions hold a lock that Tribunal is waiting for, until the result is disposed. */
  reportLockWaits(): Disposable;
  close(): Promise<void>;
};

/** A statement with more parameters is rarely repeated, so preparing it only uses memory. */
export const MAX_PREPARED_VALUES = 256;
