import { randomUUID } from "node:crypto";
import postgres from "postgres";

/** Runs `statement` on the Postgres server at TEST_DATABASE_URL. */
export async function executeServerStatement(statement: string) {
  const connection = postgres(process.env.TEST_DATABASE_URL as string, { max: 1 });
  return connection.unsafe(statement).finally(() => connection.end());
}

/** Returns a prefix that contains TEST_RUN_ID, because concurrent test runs can share a server. */
export function getDatabaseNamePrefix(): string {
  return `tribunal_test_${process.env.TEST_RUN_ID ?? ""}_`;
}

/** Vitest's global setup. Its teardown drops the databases that remain from this run, such as the pooled ones. */
export function setup() {
  process.env.TEST_RUN_ID = randomUUID().slice(0, 8);
  return async () => {
    if (!process.env.TEST_DATABASE_URL) return;
    const rows = await executeServerStatement(
      `select datname from pg_database where datname ^@ '${getDatabaseNamePrefix()}'`,
    );
    for (const { datname } of rows) await executeServerStatement(`drop database ${datname} (force)`);
  };
}
