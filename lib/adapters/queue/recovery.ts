import { sql } from "drizzle-orm";
import type { PgBoss } from "pg-boss";
import type { Logger } from "pino";
import type { Db } from "#/db/database.ts";
import { defineQuery } from "#/db/query-template.ts";
import { job } from "./job-table.ts";

const HEARTBEAT_EXPIRY = sql`${job.heartbeatOn} + ${job.heartbeatSeconds} * interval '1 second'`;

const selectJobWithExpiredHeartbeat = defineQuery((db) =>
  db
    .select({ id: job.id })
    .from(job)
    .where(sql`${job.state} = 'active' and ${HEARTBEAT_EXPIRY} < now()`)
    .limit(1),
);

/**
 * Every `intervalMs`, requeues the jobs of dead workers. Returns a function that stops it. pg-boss's supervision pass
 * plans several large statements, so it runs ahead of its own schedule only if a heartbeat has expired.
 */
export function startJobRecovery(boss: PgBoss, db: Db, log: Logger, intervalMs: number): () => void {
  async function recoverJobs(): Promise<void> {
    const expiredJobs = await selectJobWithExpiredHeartbeat(db, {});
    if (expiredJobs.length > 0) await boss.supervise();
  }

  // The delay starts after each pass, so passes never overlap, and pg-boss's own minimum interval has elapsed.
  let timer: NodeJS.Timeout | undefined = setTimeout(async () => {
    await recoverJobs().catch((err) => log.error({ err }, "Could not recover the jobs of dead workers"));
    timer?.refresh();
  }, intervalMs);
  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}
