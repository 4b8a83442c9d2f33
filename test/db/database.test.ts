import { eq, sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Database, Db, Tx } from "#/db/database.ts";
import { publishMessage } from "#/db/pubsub.ts";
import { setting } from "#/db/schema/index.ts";
import {
  createTestDatabaseEnv,
  isPostgres,
  openDatabaseFromEnv,
  openTestDatabase,
  removeTestDatabase,
} from "#/test/support/database.ts";

let database: Database;
beforeAll(async () => {
  database = await openTestDatabase();
});
afterAll(() => database.close());

const readSettingValue = async (db: Db, key: string) =>
  (await db.select().from(setting).where(eq(setting.key, key)))[0]?.value;

test("JSON round-trips unchanged", async () => {
  const jsonValue = { text: "naïve 🔴", list: [1, null] };
  await database.db.insert(setting).values({ key: "json", value: jsonValue });
  expect(await readSettingValue(database.db, "json")).toEqual(jsonValue);
});

test("a transaction reads its own writes, and an exception rolls them back", async () => {
  const failingTransaction = database.db.transaction(async (tx: Tx) => {
    await tx.insert(setting).values({ key: "rolled back", value: 1 });
    throw new Error(`saw ${await readSettingValue(tx, "rolled back")}`);
  });
  await expect(failingTransaction).rejects.toThrow("saw 1");
  expect(await readSettingValue(database.db, "rolled back")).toBeUndefined();
});

test("a script that fails inside its own transaction leaves the database usable", async () => {
  await expect(database.executeSql("begin; select 1 / 0; commit")).rejects.toThrow("division by zero");
  const { rows } = await database.executeSql("begin; select 1 as one; commit");
  expect(rows).toEqual([{ one: 1 }]);
});

test("a listener receives only committed notifications", async () => {
  const payloads: string[] = [];
  const unlisten = await database.listen("news", (payload) => payloads.push(payload));
  const failingTransaction = database.db.transaction(async (tx) => {
    await tx.execute(sql`select ${publishMessage("news", "rolled back")}`);
    tx.rollback();
  });
  await expect(failingTransaction).rejects.toThrow();
  await database.db.execute(sql`select ${publishMessage("news", "committed")}`);
  await expect.poll(() => payloads).toEqual(["committed"]);
  expect(await database.db.$count(sql`tribunal_pubsub.message`), "message rows stored without a pooler").toBe(
    0,
  );
  await unlisten();
});

test("data persists across a restart, and concurrent startups can migrate one server", async () => {
  const env = await createTestDatabaseEnv({ isBlank: true });
  const connectionCount = isPostgres ? 4 : 1;
  const databases = await Promise.all(
    Array.from({ length: connectionCount }, () => openDatabaseFromEnv(env)),
  );
  await Promise.all(
    databases.map(({ db }, index) => db.insert(setting).values({ key: `${index}`, value: index })),
  );
  await Promise.all(databases.map(({ close }) => close()));

  const reopenedDatabase = await openDatabaseFromEnv(env);
  expect(await reopenedDatabase.db.$count(setting)).toBe(connectionCount);
  await reopenedDatabase.close();
  await removeTestDatabase(env);
});
