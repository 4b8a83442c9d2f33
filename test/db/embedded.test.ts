import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { setting } from "#/db/schema/index.ts";
import {
  createTestDatabaseEnv,
  isPostgres,
  openDatabaseFromEnv,
  openTestDatabase,
  removeTestDatabase,
} from "#/test/support/database.ts";

function spawnLockHolder(env) {
  const scriptPath = join(import.meta.dirname, "lock-holder.ts");
  const lockHolder = spawn(process.execPath, [scriptPath, JSON.stringify(env)]);
  onTestFinished(() => void lockHolder.kill("SIGKILL"));
  return lockHolder;
}

async function startLockHolder(env) {
  const lockHolder = spawnLockHolder(env);
  await once(lockHolder.stdout, "data");
  return lockHolder;
}

describe.runIf(!isPostgres)("the embedded database", () => {
  test("prepares a statement once, reuses it after an error, and closes evicted statements", async () => {
    const { db, executeSql, close } = await openTestDatabase();
    onTestFinished(close);
    const listStatements = async () =>
      (await executeSql("select statement from pg_prepared_statements")).rows;
    const insertSetting = (key, session = db) => session.insert(setting).values({ key, value: true });

    await insertSetting("a");
    await expect(insertSetting("a")).rejects.toMatchObject({ cause: { code: "23505" } });
    await db.transaction((tx) => insertSetting("b", tx));
    expect(await listStatements()).toHaveLength(1);

    for (let index = 0; index < 500; index++) await db.execute(`select ${index}`);
    expect((await listStatements()).length).toBeLessThan(410);
    await insertSetting("c");
    expect(await db.$count(setting)).toBe(3);
  });

  test("syncs every commit to disk", async () => {
    const { db, close } = await openTestDatabase();
    onTestFinished(close);
    const fsyncSpy = vi.spyOn(fs, "fsyncSync");
    for (const key of ["a", "b", "c"]) {
      fsyncSpy.mockClear();
      await db.insert(setting).values({ key, value: true });
      expect(fsyncSpy).toHaveBeenCalled();
    }
  });

  test("exits the process when the disk is full, instead of hanging", async () => {
    const { db, close } = await openTestDatabase();
    onTestFinished(close);
    const consoleErrorSpy = vi.spyOn(console, "error").mockReturnValue();
    // The `process.exit` mock retries the write, so that the test process and its database keep running.
    const exitSpy = vi
      .spyOn(process, "exit")
      .mockImplementation(() => fs.writeSync(...writeSpy.mock.calls[0]) as never);
    const writeSpy = vi.spyOn(fs, "writeSync").mockImplementationOnce(() => {
      throw Object.assign(new Error("No space left on device"), { code: "ENOSPC" });
    });
    onTestFinished(() => void vi.restoreAllMocks());

    await db.insert(setting).values({ key: "disk full", value: true });

    expect(exitSpy.mock.calls).toEqual([[1]]);
    expect(consoleErrorSpy.mock.calls).toEqual([
      [expect.stringMatching(/cannot write to .*The disk is full/)],
    ]);
  });

  test.each([
    ["a short path", ""],
    ["a path too long for a socket", "x".repeat(120)],
  ])(
    "at %s, stays locked by a stalled process, and keeps its commits after the process is killed",
    async (_, subdirectory) => {
      const { TRIBUNAL_DATA_DIR: rootDirectory } = await createTestDatabaseEnv();
      onTestFinished(() => removeTestDatabase({ TRIBUNAL_DATA_DIR: rootDirectory }));
      const env = { TRIBUNAL_DATA_DIR: join(rootDirectory, subdirectory) };
      fs.mkdirSync(env.TRIBUNAL_DATA_DIR, { recursive: true });
      fs.renameSync(join(rootDirectory, "database"), join(env.TRIBUNAL_DATA_DIR, "database"));
      const lockHolder = await startLockHolder(env);
      lockHolder.kill("SIGSTOP");
      fs.utimesSync(join(env.TRIBUNAL_DATA_DIR, "database.lock"), 1, 1);
      await expect(openDatabaseFromEnv(env)).rejects.toThrow(
        /^Another process is using the embedded database .*$/,
      );

      lockHolder.kill("SIGKILL");
      await once(lockHolder, "exit");
      const { db, close } = await openDatabaseFromEnv(env);
      onTestFinished(close);
      expect(await db.select().from(setting)).toEqual([{ key: "written by", value: "the holder" }]);
    },
  );

  test("is recreated after a process was killed while creating it", async () => {
    const directory = fs.mkdtempSync(join(tmpdir(), "tribunal-data-"));
    const env = { TRIBUNAL_DATA_DIR: directory };
    onTestFinished(() => removeTestDatabase(env));
    const lockHolder = spawnLockHolder(env);
    const isInitializationStarted = () =>
      fs.readdirSync(directory).some((name) => fs.existsSync(join(directory, name, "PG_VERSION")));
    await vi.waitUntil(isInitializationStarted, { interval: 5, timeout: 50_000 });
    lockHolder.kill("SIGKILL");
    await once(lockHolder, "exit");
    // Avoids waiting for the lock to become stale.
    fs.rmdirSync(join(directory, "database.lock"));

    const { db, close } = await openDatabaseFromEnv(env);
    expect(await db.$count(setting)).toBe(0);
    await close();
  });

  test("stays locked by a process on another machine, which exits if it loses the lock", async () => {
    const env = await createTestDatabaseEnv();
    const lockHolder = await startLockHolder(env);
    fs.rmSync(join(env.TRIBUNAL_DATA_DIR, "database.sock"));
    await expect(openDatabaseFromEnv(env)).rejects.toThrow(/^Another process/);

    fs.rmdirSync(join(env.TRIBUNAL_DATA_DIR, "database.lock"));
    const [message] = await once(lockHolder.stderr, "data");
    expect(String(message)).toMatch(/^Lost the lock/);
    await vi.waitFor(() => expect(lockHolder.exitCode).toBe(1), 30_000);
  });
});
