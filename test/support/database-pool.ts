import type { Database } from "#/db/database.ts";
import { openDatabase } from "#/db/open.ts";
import { createMigratedServerDatabase } from "./database.ts";

type PoolEntry = { url: string; database: Database; resetStatement: string };

/**
 * `database.close` only unsubscribes its listeners. `release` deletes all rows and returns the database to the pool.
 */
export type PooledDatabase = { url: string; database: Database; release(): Promise<void> };

const idleEntries: PoolEntry[] = [];

/**
 * Returns an empty Postgres database that one worker's tests reuse. Tests must not change its schema.
 * Its connections stay open, because a new session must load the catalog and prepare every statement again.
 */
export async function acquirePooledDatabase(): Promise<PooledDatabase> {
  const entry = idleEntries.pop() ?? (await createPoolEntry());
  const { url, database, resetStatement } = entry;
  const unlistenFunctions = new Set<() => Promise<void>>();
  return {
    url,
    database: {
      ...database,
      async listen(channel, onNotify) {
        const unlisten = await database.listen(channel, onNotify);
        unlistenFunctions.add(unlisten);
        return async () => {
          if (unlistenFunctions.delete(unlisten)) await unlisten();
        };
      },
      async close() {
        for (const unlisten of unlistenFunctions) if (unlistenFunctions.delete(unlisten)) await unlisten();
      },
    },
    async release() {
      await database.executeSql(resetStatement);
      idleEntries.push(entry);
    },
  };
}

async function createPoolEntry(): Promise<PoolEntry> {
  const url = await createMigratedServerDatabase();
  const database = await openDatabase({ url });
  const { rows } = await database.executeSql(
    "select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname in ('public', 'tribunal_pubsub')",
  );
  // TRUNCATE would invalidate the prepared statements. In one statement, foreign keys are checked after all deletes.
  const deleteClauses = rows.map(({ name }, index) => `delete_${index} as (delete from ${name})`);
  const resetStatement = `with ${deleteClauses} delete from pgboss.job;
    select setval(seqrelid, seqstart, false) from pg_sequence`;
  return { url, database, resetStatement };
}
