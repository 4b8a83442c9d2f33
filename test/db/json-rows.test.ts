import { getTableColumns, sql } from "drizzle-orm";
import { bigint, boolean, jsonb, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { expect, onTestFinished, test } from "vitest";
import { defineJsonRows } from "#/db/queries/json-rows.ts";
import { openTestDatabase } from "#/test/support/database.ts";

const sampleTable = pgTable("sample", {
  id: bigint({ mode: "number" }),
  createdAt: timestamp({ withTimezone: true }),
  isOpen: boolean(),
  labels: text().array(),
  body: jsonb(),
});

test("rows that are read as JSON equal the rows of a plain select", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  await db.execute(
    "create table sample (id bigint, created_at timestamptz, is_open boolean, labels text[], body jsonb)",
  );
  const jsonRowsSql = defineJsonRows(getTableColumns(sampleTable), sql`${sampleTable}`, [sampleTable.id]);
  const readRows = async () => (await db.select({ rows: jsonRowsSql }).from(sql`(select) target`))[0].rows;
  expect(await readRows()).toEqual([]);

  await db.insert(sampleTable).values([
    {
      id: 2 ** 50,
      createdAt: sql`'2026-01-02 03:04:05.678999+02'`,
      isOpen: false,
      labels: ['a,"b"', "{"],
      body: { é: [null] },
    },
    { id: 1 },
  ]);
  expect(await readRows()).toEqual(await db.select().from(sampleTable).orderBy(sampleTable.id));
});
