import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import {
  listKnownMigrations,
  listTablesAfterMigrations,
  listWritableColumns,
  queryRows,
} from "#/db/connection/catalog.ts";
import type { Db } from "#/db/database.ts";
import { aggregateDailyMetrics } from "#/db/queries/aggregate-metrics.ts";
import { loadPullHistory } from "#/db/queries/pull-history.ts";
import { dailyMetrics, delivery, pull } from "#/db/schema/index.ts";
import { restoreBackupBuffer } from "#/test/support/backup.ts";
import {
  createTestDatabaseEnv,
  openDatabaseFromEnv,
  openTestDatabase,
  removeTestDatabase,
} from "#/test/support/database.ts";

// A backup in the first schema, with a review, a dismissal and a fix. It must never be regenerated.
const BACKUP_JSONL = readFileSync(join(import.meta.dirname, "first-schema.backup.jsonl"), "utf8");

const BACKUP_TABLES: { table: string; columns: string[]; rows: (string | null)[][] }[] = [];
for (const backupRecord of BACKUP_JSONL.trim()
  .split("\n")
  .map((line) => JSON.parse(line))) {
  if (backupRecord.table) BACKUP_TABLES.push({ ...backupRecord, rows: [] });
  if (Array.isArray(backupRecord)) BACKUP_TABLES.at(-1).rows.push(backupRecord);
}

/** The columns of the first schema that a later migration renamed. */
const RENAMED_COLUMNS_BY_TABLE = {
  iteration: {
    occasion: "triggers",
    material: "input_snapshot",
    run: "fencing_token",
    faults: "error_count",
  },
  effect: { telling: "review_metadata" },
  finding: { as_raised: "original", wording: "text_edits" },
  pull: {
    passed_over: "skipped_comment_keys",
    announced: "notified_event_keys",
    words: "search_vector",
    attention: "attention_reasons",
    is_live: "is_auto_reviewable",
    is_watched: "is_awaiting_ci",
    is_counted: "is_aggregated",
  },
  account: { admitted_as: "allowlist_entry" },
  repository: { chosen_at: "configured_at", policy_near_miss: "misnamed_policy_path" },
};

const PARENT_TABLES = ["finding", "iteration", "pull", "repository", "account"];

async function expectFixtureIntact(db: Db) {
  await db.transaction(async (tx) => {
    await tx.execute(sql`set local timezone = 'UTC'`);
    for (const { table, columns, rows } of BACKUP_TABLES) {
      const columnExpressions = columns.map(
        (name) => `"${RENAMED_COLUMNS_BY_TABLE[table]?.[name] ?? name}"::text`,
      );
      const actualRows = await queryRows(
        tx,
        sql.raw(`select to_json(array[${columnExpressions}])::text as row from "${table}"`),
      );
      expect(actualRows.map(({ row }) => JSON.parse(row)).sort(), table).toEqual(rows.toSorted());
    }
  });
  expect(await loadPullHistory(db, 1)).toMatchObject({
    findings: [{ status: "dismissed", original: { title: "Input is executed unchecked" } }],
    acts: expect.arrayContaining([expect.objectContaining({ kind: "dismiss", detail: {} })]),
    feedback: [{ commitIndex: 0 }],
  });
  expect(await db.$count(pull, sql`search_vector @@ to_tsquery('simple', 'tax')`)).toBe(1);
  expect(await db.$count(delivery, sql`repository_id is not null`)).toBeGreaterThan(0);
  while (await aggregateDailyMetrics(db));
  expect(await db.$count(dailyMetrics)).toBeGreaterThan(0);
}

test("the fixture has rows in every table of the first schema except `setting`", () => {
  const nonEmptyTables = BACKUP_TABLES.filter(({ rows }) => rows.length > 0).map(({ table }) => table);
  expect([...nonEmptyTables, "setting"].sort()).toEqual(listTablesAfterMigrations(1).sort());
});

test("data stored under the first schema is intact after every migration", async () => {
  const env = await createTestDatabaseEnv();
  onTestFinished(() => removeTestDatabase(env));
  const oldDatabase = await openDatabaseFromEnv(env);
  const [firstMigration, ...laterMigrations] = listKnownMigrations();
  await oldDatabase.executeSql(`drop table ${listTablesAfterMigrations(1 + laterMigrations.length).map((table) => `"${table}"`)};
    delete from drizzle.__drizzle_migrations where created_at > ${firstMigration.folderMillis}; ${firstMigration.sql.join("")}`);
  for (const { table, rows } of BACKUP_TABLES.toSorted(
    (a, b) => PARENT_TABLES.indexOf(b.table) - PARENT_TABLES.indexOf(a.table),
  )) {
    const placeholders = (await listWritableColumns(oldDatabase.db, table)).map(
      ({ type }, index) => `$${index + 1}::text::${type}`,
    );
    for (const row of rows)
      await oldDatabase.executeSql(
        `insert into "${table}" overriding system value values (${placeholders})`,
        row,
      );
  }
  await oldDatabase.close();

  const { db, close } = await openDatabaseFromEnv(env);
  await expectFixtureIntact(db).finally(close);
});

test("a backup made with the first schema is restored completely", async () => {
  const database = await openTestDatabase();
  onTestFinished(database.close);
  expect(await restoreBackupBuffer(database, gzipSync(BACKUP_JSONL))).toEqual({ rows: 70, jobs: 1 });
  await expectFixtureIntact(database.db);
});
