import { eq, inArray, sql } from "drizzle-orm";
import { bigint, jsonb, pgTable, timestamp } from "drizzle-orm/pg-core";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { defineListQuery, defineQuery } from "#/db/query-template.ts";
import { openTestDatabase } from "#/test/support/database.ts";

const sampleTable = pgTable("sample", {
  id: bigint({ mode: "number" }),
  createdAt: timestamp({ withTimezone: true }),
  body: jsonb(),
});

const { db, close } = await openTestDatabase();
afterAll(close);
await db.execute("create table sample (id bigint, created_at timestamptz, body jsonb)");
beforeEach(async () => {
  await db.delete(sampleTable);
  await db.insert(sampleTable).values([{ id: 1 }, { id: 2 }, { id: 3 }]);
});

const updateSample = defineQuery((db, { id, ...columns }) =>
  db.update(sampleTable).set(columns).where(eq(sampleTable.id, id)).returning(),
);

test("a value is encoded for its column, null stores NULL, and undefined keeps the column", async () => {
  const row = { id: 1, createdAt: new Date("2026-01-02T03:04:05.678Z"), body: { é: [null] } };
  expect(await updateSample(db, row)).toEqual([row]);
  expect(await updateSample(db, { ...row, createdAt: null, body: undefined })).toEqual([
    { ...row, createdAt: null },
  ]);
  await updateSample(db, { ...row, body: null });
  expect(await db.$count(sampleTable, sql`${sampleTable.body} is null`)).toBe(3);
});

test("a query that has run on the database runs in the transaction that it is given", async () => {
  await updateSample(db, { id: 1, body: "committed" });
  const transaction = db.transaction(async (tx) => {
    await updateSample(tx, { id: 1, body: "rolled back" });
    throw new Error("Roll back");
  });
  await expect(transaction).rejects.toThrow("Roll back");
  expect(await db.select().from(sampleTable).where(eq(sampleTable.id, 1))).toMatchObject([
    { body: "committed" },
  ]);
});

test("a list query is built once for each length, and not for an empty list", async () => {
  const buildQuery = vi.fn((db, ids) =>
    db
      .select({ id: sampleTable.id })
      .from(sampleTable)
      .where(inArray(sampleTable.id, ids))
      .orderBy(sampleTable.id),
  );
  const selectIds = defineListQuery(buildQuery);
  for (const ids of [[1], [2], [], [1, 3], [2, 3]])
    expect(await selectIds(db, ids)).toEqual(ids.map((id) => ({ id })));
  expect(buildQuery).toHaveBeenCalledTimes(2);
});

test("a left join without a match yields null", async () => {
  const unmatchedSubquery = db.select().from(sampleTable).as("unmatched");
  const selectJoinedRows = defineQuery((db) =>
    db.select().from(sampleTable).leftJoin(unmatchedSubquery, sql`false`).limit(1),
  );
  expect(await selectJoinedRows(db, {})).toMatchObject([{ unmatched: null }]);
});
