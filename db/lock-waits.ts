import type { Sql } from "postgres";

const REPORT_INTERVAL_MS = 3000;

type BlockingSession = { pid: number; application: string | null; state: string | null };

/** Writes to stderr which Postgres sessions hold a lock that Tribunal is waiting for, until the result is disposed. */
export function reportLockWaits(pool: Sql): Disposable {
  let isQuerying = false;
  const timer = setInterval(async () => {
    if (isQuerying) {
      console.warn(
        "tribunal: Waiting for the database. The connection pooler, if there is one, may have no free connections.",
      );
      return;
    }
    isQuerying = true;
    // The caller reports connection errors.
    const blockingSessions = await listBlockingSessions(pool).catch(() => []);
    isQuerying = false;
    for (const blockingSession of blockingSessions) console.warn(formatLockWait(blockingSession));
  }, REPORT_INTERVAL_MS).unref();
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

async function listBlockingSessions(pool: Sql): Promise<BlockingSession[]> {
  return pool<BlockingSession[]>`
    select distinct blocker.pid, blocker.application_name as application, blocker.state
    from pg_stat_activity waiter
    join pg_stat_activity blocker on blocker.pid = any(pg_blocking_pids(waiter.pid))
    where waiter.datname = current_database() and waiter.application_name = 'tribunal'
      and waiter.wait_event_type = 'Lock'`;
}

function formatLockWait({ pid, application, state }: BlockingSession): string {
  return (
    `tribunal: Waiting for a database lock that Postgres session ${pid} holds ` +
    `(application: ${application || "unknown"}, state: ${state ?? "unknown"}). ` +
    `If that session is unresponsive, terminate it with: select pg_terminate_backend(${pid});`
  );
}
