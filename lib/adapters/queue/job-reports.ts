import { type SQL, sql } from "drizzle-orm";
import { hasTable, queryRows } from "#/db/connection/catalog.ts";
import type { Db } from "#/db/database.ts";
import { job } from "./job-table.ts";
import type { QueueName } from "./jobs.ts";

/** `running`, `due` and `failing` are job counts, named after the metric's labels. */
type QueueRow = { name: string | null } & Record<"running" | "due" | "failing" | "lagSeconds", number>;

export function loadQueueCounts(db: Db): Promise<QueueRow[]> {
  const isWaiting = sql`${job.state} < 'active'`;
  const isDue = sql`${isWaiting} and ${job.startAfter} <= now()`;
  const countWhere = (condition: SQL): SQL<number> =>
    sql`count(*) filter (where ${condition})`.mapWith(Number);
  return db
    .select({
      name: job.name,
      running: countWhere(sql`${job.state} = 'active'`),
      due: countWhere(isDue),
      failing: countWhere(sql`${isWaiting} and (${job.data} ->> 'failures')::int > 0`),
      lagSeconds: sql`extract(epoch from now() - min(${job.startAfter}) filter (where ${isDue}))`.mapWith(
        Number,
      ),
    })
    .from(job)
    .groupBy(job.name);
}

/** A job in the backup format. `at` is its due time in epoch milliseconds, and `group` is its account id. */
type PendingJob = { queue: QueueName; key: number; at: number; group: number | null };

/** Lists waiting and running jobs for a backup, in a format that does not depend on the pg-boss version. */
export async function listPendingJobs(tx: Db): Promise<PendingJob[]> {
  if (!(await hasTable(tx, "pgboss.job"))) return [];
  const rows = await queryRows<{ job: string }>(
    tx,
    sql`select json_build_object('queue', name, 'key', singleton_key::bigint, 'group', group_id::bigint,
          'at', floor(extract(epoch from start_after) * 1000))::text as job
        from pgboss.job where state <= 'active'`,
  );
  return rows.map(({ job }) => JSON.parse(job));
}
