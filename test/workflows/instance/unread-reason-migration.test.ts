import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { iteration } from "#/db/schema/index.ts";
import { toPublicFile } from "#/lib/domain/report/public-scope.ts";
import { restoreBackupBuffer } from "#/test/support/backup.ts";
import { openTestDatabase } from "#/test/support/database.ts";

const CODES_BY_TEXT = {
  "ignored by the policy": "ignored",
  "lock file": "lock_file",
  binary: "binary",
  generated: "generated",
  vendored: "vendored",
  minified: "minified",
};

/**
 * Restores the backup of release 0.1 with `valuesByColumn` in its first iteration, and returns that row after
 * migration.
 */
async function migrateIteration(valuesByColumn) {
  const backupRecords = readFileSync(join(import.meta.dirname, "first-schema.backup.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const tableIndex = backupRecords.findIndex(({ table }) => table === "iteration");
  const { columns } = backupRecords[tableIndex];
  const row = backupRecords[tableIndex + 1];
  for (const [column, value] of Object.entries(valuesByColumn)) row[columns.indexOf(column)] = value;

  const database = await openTestDatabase();
  onTestFinished(database.close);
  await restoreBackupBuffer(
    database,
    gzipSync(backupRecords.map((backupRecord) => `${JSON.stringify(backupRecord)}\n`).join("")),
  );
  const id = Number(row[columns.indexOf("id")]);
  return (await database.db.select().from(iteration).where(eq(iteration.id, id)))[0];
}

test("the English reasons stored by release 0.1 become codes, and are published as the same text", async () => {
  const files = Object.keys(CODES_BY_TEXT).map((reason) => ({ path: reason, read: false, reason }));
  const briefContext = JSON.stringify(files);
  const handoffs = [{ reason: "lock file" }];

  const { brief, outcome } = await migrateIteration({
    brief: JSON.stringify({ context: briefContext, scope: { files } }),
    outcome: JSON.stringify({ handoffs, scope: { files } }),
  });

  const expectedScope = { files: files.map((file) => ({ ...file, reason: CODES_BY_TEXT[file.reason] })) };
  expect(JSON.parse(brief)).toEqual({ context: briefContext, scope: expectedScope });
  expect(outcome).toEqual({ handoffs, scope: expectedScope });
  expect(outcome.scope.files.map(toPublicFile)).toMatchObject(files);
});

test("a review that release 0.1 left unfinished does not resume from its stored brief", async () => {
  expect(await migrateIteration({ status: "waiting" })).toMatchObject({ status: "waiting", brief: null });
});
