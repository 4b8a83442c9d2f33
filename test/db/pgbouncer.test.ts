import { sql } from "drizzle-orm";
import postgres from "postgres";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openDatabase } from "#/db/open.ts";
import { publishMessage } from "#/db/pubsub.ts";
import { setting } from "#/db/schema/index.ts";
import { editSettings } from "#/lib/workflows/instance/settings.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";
import { createBackupBuffer, listBackupLines, restoreBackupBuffer } from "#/test/support/backup.ts";
import { createTestDatabaseEnv, isPostgres, removeTestDatabase } from "#/test/support/database.ts";
import { isPgBouncerInstalled, startPgBouncer } from "#/test/support/pgbouncer.ts";

const shouldRun = Boolean(process.env.REQUIRE_PGBOUNCER) || (isPostgres && isPgBouncerInstalled);

async function createPooledDatabase({ isBlank = false } = {}) {
  const env = await createTestDatabaseEnv({ isBlank });
  const pooler = await startPgBouncer(env.DATABASE_URL);
  const directClient = postgres(env.DATABASE_URL);
  onTestFinished(async () => {
    await Promise.all([pooler.close(), directClient.end({ timeout: 0 })]);
    await removeTestDatabase(env);
  });
  return { url: pooler.url, directUrl: env.DATABASE_URL, directClient, pooler };
}

async function openDatabaseForTest(url: string) {
  const database = await openDatabase({ url });
  onTestFinished(database.close);
  return database;
}

describe.runIf(shouldRun)("behind PgBouncer in transaction mode", () => {
  test("a pull request is reviewed to approval, with live updates and settings changes", async () => {
    const { url } = await createPooledDatabase();
    const app = await startCartFixture({ env: { DATABASE_URL: url }, policy: { skip_reviewers: [] } });
    const events = await (await createUserApi(app, "maintainer")).client.events();
    expect((await events.next()).value).toEqual({ kind: "ready" });

    const pull = await app.openPull(buildCartFiles({ 20: BUGGY_LINES.query }));
    expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
    expect((await events.next()).value).toMatchObject({ pullId: (await app.getPullRow(pull)).id });
    await app.runAndWaitUntilIdle(pull.push(buildCartFiles({ 20: FIXED_LINES.query })));
    expect(getBotOutput(pull).check.conclusion).toBe("success");
    await events.return(undefined);

    const { db, secretCipher, configuration } = app.runtime;
    await editSettings({ db, secretCipher }, "maintainer", () => ({ allowedAccounts: ["other"] }));
    await expect.poll(() => configuration.getCurrent().storedSettings.allowedAccounts).toEqual(["other"]);
    expect(await db.$count(sql`tribunal_pubsub.message`, sql`channel = 'tribunal_settings'`)).toBe(1);
    expect(await db.$count(sql`pgboss.job`, sql`data ->> 'error' is not null`)).toBe(0);

    const backup = await createBackupBuffer(db);
    const restoredDatabase = await openDatabaseForTest((await createPooledDatabase()).url);
    await restoreBackupBuffer(restoredDatabase, backup);
    expect(listBackupLines(await createBackupBuffer(restoredDatabase.db))).toEqual(listBackupLines(backup));
  });

  test("concurrent startups migrate once and leave no lock, even if release 0.1.0 left one", async () => {
    const { url, directClient } = await createPooledDatabase({ isBlank: true });
    await directClient`select pg_advisory_lock(hashtext('tribunal migrations'))`;
    const databases = await Promise.all([1, 2, 3, 4].map(() => openDatabaseForTest(url)));
    const locks = await directClient`
      select from pg_locks where locktype = 'advisory'
        and database = (select oid from pg_database where datname = current_database())`;
    expect(locks).toHaveLength(1);

    const keys = Array.from({ length: 200 }, (_, index) => String(index));
    await Promise.all(keys.map((key) => databases[0].db.insert(setting).values({ key, value: key })));
    expect(await databases[1].db.$count(setting)).toBe(keys.length);
  });

  test("a listener receives each committed message once, in any commit order and after a restart", async () => {
    const { url, directUrl, pooler } = await createPooledDatabase();
    const [pooledDatabase, { db }] = [await openDatabaseForTest(url), await openDatabaseForTest(directUrl)];
    const publishPayload = (tx, payload: string) =>
      tx.execute(sql`select ${publishMessage("news", payload)}`);
    await publishPayload(db, "before any listener");
    expect(await db.$count(sql`tribunal_pubsub.message`)).toBe(0);

    const payloads: string[] = [];
    await pooledDatabase.listen("news", (payload) => payloads.push(payload));
    await expect(
      db.transaction((tx) => publishPayload(tx, "rolled back").then(() => tx.rollback())),
    ).rejects.toThrow();
    await db.transaction(async (tx) => {
      await publishPayload(tx, "committed last");
      await publishPayload(db, "committed first");
      await expect.poll(() => payloads).toEqual(["committed first"]);
    });
    await pooler.kill();
    await publishPayload(db, "during the outage");
    await pooler.restart();
    await expect.poll(() => payloads).toEqual(["committed first", "committed last", "during the outage"]);
  });

  test("a startup that is blocked by a lock logs the session that holds it", async () => {
    const { url, directClient } = await createPooledDatabase();
    const warnSpy = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warnSpy.mockRestore());
    let openPromise: Promise<unknown>;
    await directClient.begin(async (tx) => {
      const [{ pid }] = await tx`select pg_backend_pid() as pid`;
      await tx`lock table drizzle.__drizzle_migrations`;
      openPromise = openDatabaseForTest(url);
      await expect.poll(() => warnSpy.mock.calls.join()).toContain(`lock that Postgres session ${pid} holds`);
    });
    await openPromise;
  });
});
