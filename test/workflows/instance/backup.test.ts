import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "#/db/open.ts";
import { delivery, longText, setting } from "#/db/schema/index.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { openAdminClient, startAdminServer } from "#/lib/server/http/admin-server.ts";
import { openSecretCipher } from "#/lib/server/open-secret-cipher.ts";
import { isDatabaseEmpty } from "#/lib/workflows/instance/backup/restore-backup.ts";
import { editSettings } from "#/lib/workflows/instance/settings.ts";
import { runInProcess } from "#/test/cli/run-in-process.ts";
import {
  listReviewAndCheckStates,
  UNCHECKED_INPUT_DEFECT,
  UNSAFE_FILES,
} from "#/test/scenarios/review/changes.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createBackupBuffer, listBackupLines, restoreBackupBuffer } from "#/test/support/backup.ts";
import {
  createEmbeddedDataDirectory,
  createTestDatabaseEnv,
  isPostgres,
  openDatabaseFromEnv,
  openTestDatabase,
  removeTestDatabase,
} from "#/test/support/database.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { runTribunal, startProduction } from "#/test/support/production.ts";
import { COLLABORATOR_ROLES, createTestEnvironment } from "#/test/support/test-environment.ts";

const createTemporaryDirectory = () => mkdtempSync(join(tmpdir(), "backup-"));
const SPECIAL_CHARACTER_TEXT = `"quoted" \\ \\u0000 \r\n \u2028 🧾 {a,b} NULL ${"long ".repeat(300_000)}`;

test("a restored database has the same rows, and an incomplete backup file leaves it empty", async () => {
  const app = await startTestApp({ defects: [UNCHECKED_INPUT_DEFECT] });
  const { id: pullId } = await app.getPullRow(await app.openPull(UNSAFE_FILES));
  await app.db
    .insert(longText)
    .values([SPECIAL_CHARACTER_TEXT, ""].map((text, index) => ({ key: `${index}`, pullId, text })));
  await app.db.insert(setting).values({ key: "JSON's null", value: sql`'null'::jsonb` });
  await app.services.jobs.enqueue(app.db, "iterate", pullId, {
    dueAt: new Date("2100-01-01"),
    groupId: 2 ** 40,
  });
  const backupBytes = await createBackupBuffer(app.db);
  const text = gunzipSync(backupBytes).toString();
  const targetDatabase = await openTestDatabase();
  onTestFinished(targetDatabase.close);

  const invalidBackups: [Buffer, string][] = [
    [Buffer.from("create table notes ();\n"), "not a backup"],
    [gzipSync("create table notes ();\n"), "not a backup"],
    [gzipSync('{"name": "notes"}\n'), "not a backup"],
    [gzipSync(text.replace('"version":1', '"version":2')), "later release"],
    [backupBytes.subarray(0, -4), "truncated"],
    [gzipSync(text.replace(/\{"end".*\n/, "")), "truncated"],
    [gzipSync(text.replace(/^\["1","\d+",""\]\n/m, "")), "truncated"],
    [gzipSync(text.replace('"table":"stage"', '"table":"pg_class"')), "do not match its schema"],
  ];
  for (const [invalidBackup, expectedMessage] of invalidBackups) {
    await expect(restoreBackupBuffer(targetDatabase, invalidBackup)).rejects.toThrow(expectedMessage);
    expect(await isDatabaseEmpty(targetDatabase.db)).toBe(true);
  }

  await restoreBackupBuffer(targetDatabase, backupBytes);
  expect(text).toMatch(/"queue":"iterate".*"group":1099511627776/);
  expect(listBackupLines(await createBackupBuffer(targetDatabase.db))).toEqual(listBackupLines(backupBytes));
  expect(await targetDatabase.db.select().from(longText).orderBy(longText.key)).toMatchObject([
    { text: SPECIAL_CHARACTER_TEXT },
    { text: "" },
  ]);
  const [insertedDelivery] = await targetDatabase.db
    .insert(delivery)
    .values({ guid: "new", event: "ping", payload: {} })
    .returning();
  expect(insertedDelivery.id).toBeGreaterThan(await app.db.$count(delivery));
  await expect(
    targetDatabase.db.insert(longText).values({ key: "orphan", pullId: 999, text: "" }),
  ).rejects.toThrow();
  await expect(restoreBackupBuffer(targetDatabase, backupBytes)).rejects.toThrow("Another process");
});

test.runIf(isPostgres)(
  "backup and restore migrate an instance from Postgres to the embedded database and back",
  async () => {
    const app = await startTestApp({ defects: [UNCHECKED_INPUT_DEFECT] });
    await app.openPull(UNSAFE_FILES);
    const backupBytes = await createBackupBuffer(app.db);
    const [embeddedDatabase, postgresDatabase] = [
      await openDatabase({ dataDir: await createEmbeddedDataDirectory() }),
      await openTestDatabase(),
    ];
    onTestFinished(() => embeddedDatabase.close().then(postgresDatabase.close));

    await restoreBackupBuffer(embeddedDatabase, backupBytes);
    await restoreBackupBuffer(postgresDatabase, await createBackupBuffer(embeddedDatabase.db));

    expect(listBackupLines(await createBackupBuffer(postgresDatabase.db))).toEqual(
      listBackupLines(backupBytes),
    );
  },
);

test("`doctor` and `backup` run during a review, and the restored server completes that review", async () => {
  const cwd = createTemporaryDirectory();
  const testEnvironment = await createTestEnvironment({
    defects: [UNCHECKED_INPUT_DEFECT],
    env: { ANTHROPIC_API_KEY: "" },
  });
  const { github, model, panel, env } = testEnvironment;
  onTestFinished(testEnvironment.close);
  const { db, close } = await openDatabaseFromEnv(env);
  const secretCipher = await openSecretCipher(db, readEnvironment(env).server);
  await editSettings({ db, secretCipher }, "owner", () => ({ modelKey: model.apiKey })).finally(close);
  const repo = await github.createRepository("acme/shop", {
    files: { a: "a\n" },
    collaborators: COLLABORATOR_ROLES,
  });
  const server = await startProduction({ ...env, TRIBUNAL_METRICS_PORT: "0", LOG_LEVEL: "info" });
  onTestFinished(server.kill);
  github.webhooks.target = `${server.url}/api/github/webhook`;
  const judgeStartPromise = new Promise<void>((resolve) => {
    panel.interceptRequest = ({ role }) => (role === "judge" ? new Promise(() => resolve()) : undefined);
  });
  const pull = await repo.openPull({ author: "author", title: "Run it", files: UNSAFE_FILES });
  await judgeStartPromise;

  const [metricsUrl] = /http:[^"]+\/metrics/.exec(server.getOutput());
  const metricsText = await (await fetch(metricsUrl)).text();
  expect(metricsText).toContain('tribunal_jobs{queue="iterate",state="running"} 1');
  expect(metricsText).toContain('tribunal_iterations{status="running"} 1');
  expect(metricsText).toContain(
    'tribunal_model_call_duration_seconds_count{role="critic",outcome="answered"} 1',
  );
  expect(metricsText).toMatch(/tribunal_month_spent_dollars 0\.\d*[1-9]/);
  expect(metricsText).toMatch(/tribunal_webhooks_total\{status="202"\} [1-9]/);
  expect((await fetch(new URL("/health", metricsUrl))).status).toBe(200);

  const doctorResult = await runTribunal(["doctor"], { env: { ...env, TRIBUNAL_URL: server.url } });
  expect(doctorResult).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +Secret key.*matches[\s\S]*ok +Model key/),
  });

  const wrongKeyEnv = { ...env, TRIBUNAL_SECRET_KEY: "another key ".repeat(3) };
  expect(await runTribunal(["backup", "one.gz"], { cwd, env: wrongKeyEnv })).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("Warning: The database's secrets were encrypted with a key other than"),
  });
  const getSecretKeyPath = ({ TRIBUNAL_DATA_DIR }) => join(TRIBUNAL_DATA_DIR, "secret-key");
  const text = gunzipSync(readFileSync(join(cwd, "one.gz"))).toString();
  for (const secret of [model.apiKey, readFileSync(getSecretKeyPath(env), "utf8").trim()])
    expect(text).not.toContain(secret);
  expect(readdirSync(cwd)).toEqual(["one.gz"]);
  expect(statSync(join(cwd, "one.gz")).mode & 0o777).toBe(0o600);
  expect(await runTribunal(["restore", "one.gz"], { cwd, env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already contains an instance"),
  });
  await server.kill();

  const restoredEnv = { ...env, ...(await createTestDatabaseEnv({ isBlank: true })) };
  onTestFinished(() => removeTestDatabase(restoredEnv));
  expect(await runTribunal(["restore", "one.gz"], { cwd, env: restoredEnv })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("cannot start yet"),
  });
  copyFileSync(getSecretKeyPath(env), getSecretKeyPath(restoredEnv));
  panel.interceptRequest = () => undefined;
  const callCount = model.calls.length;
  const restoredServer = await startProduction(restoredEnv);
  onTestFinished(restoredServer.kill);

  await expect.poll(() => listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(model.calls.slice(callCount).map(({ request }) => parseModelRequest(request).role)).toEqual([
    "judge",
  ]);
  expect([...github.violations, ...model.violations]).toEqual([]);
});

test("the data directory of a running server is not modified, even if its lock is stale", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  const server = { dataDir: createTemporaryDirectory(), databaseUrl: null };
  const databaseDirectory = join(server.dataDir, "database");
  mkdirSync(databaseDirectory);
  onTestFinished(await startAdminServer({ db, environment: { server } }));

  const adminClient = await openAdminClient(server);

  expect((await adminClient.getDatabaseInfo()).migrations).not.toEqual([]);
  expect(readdirSync(databaseDirectory)).toEqual([]);
});

test("with no instance or no backup, `backup` and `restore` create no files", async () => {
  const cwd = createTemporaryDirectory();
  writeFileSync(join(cwd, "notes.txt"), "Notes\n");
  for (const [args, expectedMessage] of [
    [["backup"], "no instance"],
    [["backup", "notes.txt"], "already exists"],
    [["backup", "absent/one.gz"], "directory absent does not exist"],
    [["restore", "notes.txt"], "not a backup"],
    [["restore", "absent.gz"], "Cannot read"],
  ])
    expect(await runInProcess(args, { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(expectedMessage),
    });
  expect(readdirSync(cwd)).toEqual(["notes.txt"]);
});
