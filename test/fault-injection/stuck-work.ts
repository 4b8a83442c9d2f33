import { sql } from "drizzle-orm";
import { queryRows } from "#/db/connection/catalog.ts";
import type { Db } from "#/db/database.ts";

/**
 * Lists unfinished work with neither a queued or active job nor a stored reason. The query is independent of the
 * sweep's.
 */
export async function listStuckWork(db: Db): Promise<string[]> {
  const rows = await queryRows<{ violation: string }>(
    db,
    sql`with live as (select name, singleton_key::bigint as key from pgboss.job where state in ('created', 'retry', 'active'))
        select format('iteration %s of pull %s is %s with no job', number, pull_id, status) as violation
        from iteration
        where status in ('queued', 'running', 'waiting') and pull_id not in (select key from live where name = 'iterate')
        union all
        select format('effect %s of pull %s is pending with no job', key, pull_id)
        from effect
        where status = 'pending' and pull_id not in (select key from live where name = 'sync')
          and (error is null or pull_id in (select id from pull where synced_at is not null))
        union all
        select format('the %s job of key %s was discarded', name, singleton_key) from pgboss.job where state = 'failed'`,
  );
  return rows.map(({ violation }) => violation);
}
