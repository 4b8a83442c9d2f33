import { sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";

/** Returns all rows of all tables in `db` as one string, for asserting that a secret is absent. */
export async function dumpDatabase(db: Db) {
  const tableDumps = await db
    .select({
      dump: sql`query_to_xml(format('select * from %I.%I', schemaname, tablename), true, true, '')::text`,
    })
    .from(sql`pg_tables`)
    .where(sql`schemaname in ('public', 'pgboss')`);
  return JSON.stringify(tableDumps);
}
