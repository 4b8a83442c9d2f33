import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/postgres-js";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import postgres, { type Options, type Sql, type TransactionSql } from "postgres";
import { type Database, drizzleOptions, MAX_PREPARED_VALUES } from "#/db/database.ts";
import { reportLockWaits } from "#/db/lock-waits.ts";
import { createPollingListener } from "#/db/polling-listener.ts";

const CLOSE_TIMEOUT_SECONDS = 5;

/**
 * A pooler in transaction mode gives each transaction any session, so named statements are lost. PgBouncer 1.18 also
 * releases a session at the end of one pipelined query while the next is still being described.
 */
const POOLER_OPTIONS = { prepare: false, max_pipeline: 1 };

export async function openPostgres(url: string, migrationsDirectory: string | null): Promise<Database> {
  const isPooled = await initializeDatabase(url, migrationsDirectory).catch((cause: unknown) => {
    throw new Error("Cannot open the database at DATABASE_URL", { cause });
  });
  const options = isPooled ? POOLER_OPTIONS : {};
  const pool = createPool(url, { ...options, max: 10 });
  // Drizzle changes how its pool encodes dates and JSON, so other libraries use a separate pool.
  const plainPool = createPool(url, { ...options, max: 4 });
  const pollingListener = isPooled ? createPollingListener(plainPool) : null;
  return {
    db: drizzle(withPreparedStatements(pool), drizzleOptions),
    executeSql: (text, values) => executeSql(plainPool, text, values),
    listen:
      pollingListener?.listen ??
      (async (channel, onNotify) => (await plainPool.listen(channel, onNotify)).unlisten),
    reportLockWaits: () => reportLockWaits(plainPool),
    close: async () => {
      pollingListener?.stop();
      await Promise.all(
        [pool, plainPool].map((connectionPool) => connectionPool.end({ timeout: CLOSE_TIMEOUT_SECONDS })),
      );
    },
  };
}

function createPool(url: string, options: Pick<Options<never>, "max" | "prepare" | "max_pipeline">): Sql {
  return postgres(url, { ...options, onnotice: () => {}, connection: { application_name: "tribunal" } });
}

/**
 * Drizzle prepares only named queries with a fixed text, which excludes batch inserts and IN lists. An unprepared
 * query costs two round trips, cannot be pipelined, and is planned each time. The driver evicts the least recently
 * used statements.
 */
function withPreparedStatements(client: Sql | TransactionSql): Sql {
  type TransactionCallback = (client: Sql) => Promise<unknown>;
  return {
    options: (client as Sql).options,
    unsafe: (text: string, values: postgres.Serializable[]) =>
      client.unsafe(text, values, { prepare: values.length <= MAX_PREPARED_VALUES }),
    begin: (callback: TransactionCallback) =>
      (client as Sql).begin((tx) => callback(withPreparedStatements(tx))),
    savepoint: (callback: TransactionCallback) =>
      (client as TransactionSql).savepoint((tx) => callback(withPreparedStatements(tx))),
  } as unknown as Sql;
}

/** Runs the migrations, and returns whether `url` points to a connection pooler. */
async function initializeDatabase(url: string, migrationsDirectory: string | null): Promise<boolean> {
  // The second connection is for the lock report.
  const pool = createPool(url, { ...POOLER_OPTIONS, max: 2 });
  try {
    using _lockWaitReport = reportLockWaits(pool);
    await migrateExclusively(pool, migrationsDirectory);
    return await isBehindPooler(pool);
  } finally {
    await pool.end({ timeout: CLOSE_TIMEOUT_SECONDS });
  }
}

/** Uses a transaction-level lock, because a pooler would keep a session-level lock after the client disconnects. */
async function migrateExclusively(pool: Sql, migrationsDirectory: string | null): Promise<void> {
  await drizzle(pool).transaction(async (tx) => {
    await tx.execute(sql`set local idle_in_transaction_session_timeout = '60s'`);
    // The key differs from that of release 0.1.0, whose session lock a pooler may still hold.
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('tribunal schema migrations'))`);
    if (migrationsDirectory) await migrate(tx, { migrationsFolder: migrationsDirectory });
  });
}

/** Postgres sends the session's pid at connection time. A pooler has no fixed session, and sends a synthetic pid. */
async function isBehindPooler(pool: Sql): Promise<boolean> {
  const result = await pool<[{ pid: number }]>`select pg_backend_pid() as pid`;
  return result[0].pid !== result.state.pid;
}

/**
 * `text` may contain BEGIN and COMMIT, which the driver allows only on a reserved connection. Without `values` it is
 * not prepared: a plan for pg-boss's fetch that was cached on an empty queue takes seconds on a large backlog.
 */
async function executeSql(pool: Sql, text: string, values: unknown[] = []): Promise<{ rows: unknown[] }> {
  if (values.length > 0)
    return { rows: await pool.unsafe(text, values as postgres.Serializable[], { prepare: true }) };
  const connection = await pool.reserve();
  try {
    return { rows: (await connection.unsafe(text)).flat() };
  } catch (error) {
    // Any other error means that the connection was closed, which aborted its transaction.
    if (error instanceof postgres.PostgresError && error.severity === "ERROR") await connection`rollback`;
    throw error;
  } finally {
    connection.release();
  }
}
