import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { delivery, effect } from "#/db/schema/index.ts";
import { restoreBackupBuffer } from "#/test/support/backup.ts";
import { openTestDatabase } from "#/test/support/database.ts";

const CODES_BY_OUTCOME = new Map([
  ["Started iteration 1", "acted"],
  ["Nothing to do: The pull request is closed", "unchanged"],
  ["Ignored: not on a pull request", "ignored"],
  ["Ignored: Tribunal's own event", "own_event"],
  ["GitHub refused access: Not Found", "failed"],
  [null, null],
]);
const CODES_BY_ERROR = new Map([
  ["The branch has moved.", "branch_moved"],
  ["Protected branch", null],
]);

test("the delivery outcomes and effect errors stored by release 0.1 get codes and retain their text", async () => {
  const backupRecords = readFileSync(join(import.meta.dirname, "first-schema.backup.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const setColumn = (table, column, values) => {
    const tableIndex = backupRecords.findIndex((backupRecord) => backupRecord.table === table);
    const columnIndex = backupRecords[tableIndex].columns.indexOf(column);
    for (const [index, value] of [...values].entries())
      backupRecords[tableIndex + 1 + index][columnIndex] = value;
  };
  setColumn("delivery", "outcome", CODES_BY_OUTCOME.keys());
  setColumn("effect", "error", CODES_BY_ERROR.keys());

  const database = await openTestDatabase();
  onTestFinished(database.close);
  await restoreBackupBuffer(
    database,
    gzipSync(backupRecords.map((backupRecord) => `${JSON.stringify(backupRecord)}\n`).join("")),
  );

  const deliveries = await database.db.select().from(delivery);
  for (const [outcome, code] of CODES_BY_OUTCOME)
    expect(deliveries.find((row) => row.outcome === outcome).outcomeCode).toBe(code);
  const effects = await database.db.select().from(effect);
  for (const [error, code] of CODES_BY_ERROR)
    expect(effects.find((row) => row.error === error).errorCode).toBe(code);
});
