import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listKnownMigrations } from "#/db/connection/catalog.ts";
import { APP_PERMISSIONS } from "#/lib/adapters/github/permissions.ts";
import { checkEvents, checkInstallations, checkPermissions, checkWebhook } from "#/lib/cli/doctor/app.ts";
import { toLiveChecks } from "#/lib/cli/doctor/live.ts";
import { checkDataDirectory, checkNode } from "#/lib/cli/doctor/machine.ts";
import { checkModels } from "#/lib/cli/doctor/models.ts";
import { checkMigrations } from "#/lib/cli/doctor/store.ts";
import { FIXER_SCHEMA } from "#/lib/engine/fixer/response-schemas.ts";
import { OUTPUT_SCHEMA } from "#/lib/engine/panel/response-schemas.ts";
import { APP_EVENTS } from "#/lib/workflows/instance/manifest.ts";
import { computeBilledInputTokens, startModel } from "#/test/fakes/model/index.ts";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { runTribunal } from "#/test/support/production.ts";
import { replyToLiveCheck } from "#/test/support/scripted-live-check.ts";
import { createTestEnvironment } from "#/test/support/test-environment.ts";
import { runInProcess } from "./run-in-process.ts";

const SETTINGS_URL = "https://github.com/settings/apps/tribunal";
const WEBHOOK_CONFIG = { url: "https://review.example/api/github/webhook", isJson: true, lastStatus: 202 };

async function runDoctor(env, cwd = createTemporaryDirectory(), flags = []) {
  const runCommand = flags.includes("--live") ? runTribunal : runInProcess;
  const { code, stdout } = await runCommand(["doctor", "--format", "json", ...flags], { cwd, env });
  const { checks } = JSON.parse(stdout);
  const failedChecks = checks.filter(({ status }) => status === "fail");
  expect(failedChecks.filter(({ advice: hint }) => !hint)).toEqual([]);
  return { code, stdout, failedCheckNames: failedChecks.map(({ name }) => name) };
}

test("with no configuration, `doctor` reports the missing settings and creates no files", async () => {
  const cwd = createTemporaryDirectory();
  expect(await runDoctor({}, cwd)).toMatchObject({ code: 1, failedCheckNames: ["GitHub App", "Model key"] });
  expect(readdirSync(cwd)).toEqual([]);
  expect(await runDoctor({ PORT: "eighty", PATH: cwd })).toMatchObject({
    code: 1,
    failedCheckNames: ["git", "Settings"],
  });
});

test("`doctor` reports each rejected credential, prints no credential value, and makes no paid call", async () => {
  const { env, model, github, close } = await createTestEnvironment({
    env: { TRIBUNAL_DATA_DIR: createTemporaryDirectory(), DATABASE_URL: "" },
  });
  onTestFinished(close);
  expect(await runDoctor(env)).toMatchObject({ code: 0, failedCheckNames: [] });
  const mistypedResult = await runDoctor({
    ...env,
    GITHUB_CLIENT_SECRET: "mistyped",
    ANTHROPIC_API_KEY: "mistyped",
  });
  expect(mistypedResult).toMatchObject({ code: 1, failedCheckNames: ["Sign-in", "Model key"] });
  expect(mistypedResult.stdout).not.toContain("mistyped");
  expect(await runDoctor({ ...env, GITHUB_APP_ID: "999" })).toMatchObject({
    code: 1,
    failedCheckNames: ["GitHub App"],
  });
  expect([...model.calls, ...github.violations]).toEqual([]);
});

test("--live needs no instance, sends the real tools and schemas, and reports the billed cost", async () => {
  const model = await startModel({ script: replyToLiveCheck });
  onTestFinished(model.close);
  const cwd = createTemporaryDirectory();
  const { code, stdout } = await runDoctor(model.buildEnv(), cwd, ["--live"]);

  const liveChecks = JSON.parse(stdout).checks.slice(-7);
  expect(liveChecks.map(({ status }) => status)).toEqual(Array(7).fill("ok"));
  expect([code, readdirSync(cwd), model.violations]).toEqual([0, [], []]);
  const schemas = model.calls.map(({ request }) => request.output_config.format.schema);
  expect(schemas).toEqual([OUTPUT_SCHEMA, OUTPUT_SCHEMA, FIXER_SCHEMA, FIXER_SCHEMA]);
  expect(model.calls[0].request.tools.map(({ name }) => name)).toContain("find_references");
  const outputTokenCount = model.calls.reduce((sum, { usage }) => sum + usage.output, 0);
  const expectedCostDollars = (2 * computeBilledInputTokens(model.calls) + 10 * outputTokenCount) / 1e6;
  expect(Number.parseFloat(liveChecks.at(-1).found.slice(1))).toBeCloseTo(expectedCostDollars, 3);
});

test("a model without a price is reported with its policy key and is never called", async () => {
  const model = await startModel({ provider: "openai", script: replyToLiveCheck });
  onTestFinished(model.close);
  const config = { provider: "openai", baseUrl: model.url, apiKey: model.apiKey };
  const policy = {
    model: "local-coder",
    role_models: { judge: "gpt-6-sol" },
    model_prices: { "local-coder": { input: 0, output: 0, cache_read: 0 } },
  };
  const checks = await Array.fromAsync(checkModels({ model: config, environment: {}, policy }, true));

  expect(checks.filter(({ status }) => status === "fail")).toMatchObject([
    { name: "Model price", found: expect.stringContaining("Set role_models.judge") },
  ]);
  expect(checks.at(-1).found).toBe("$0.0000 for 4 calls");
  expect(model.calls.map(({ request }) => request.model)).toEqual(Array(4).fill("local-coder"));
});

test.each([
  [{ toolCallStatus: "missing", cachedTokenCount: null }, ["fail", "ok", "skip"]],
  [{ toolCallStatus: "result_ignored" }, ["fail", "ok", "ok"]],
  [{ outputError: "The answer was not valid JSON." }, ["ok", "fail", "ok"]],
  [{ schemaRejection: "Too complex.", cachedTokenCount: 0 }, ["ok", "warn", "warn"]],
])("the live outcome %j has the statuses %j", (overrides, expectedStatuses) => {
  const outcome = { toolCallStatus: "works", outputError: null, schemaRejection: null, cachedTokenCount: 1 };
  const checks = toLiveChecks("panel", { ...outcome, ...overrides });
  expect(checks.map(({ status }) => status)).toEqual(expectedStatuses);
});

test.each([
  [WEBHOOK_CONFIG, "secret", "ok", "succeeded"],
  [null, null, "ok", "polls"],
  [null, "secret", "warn", "can be delayed"],
  [WEBHOOK_CONFIG, null, "warn", "rejected"],
  [{ ...WEBHOOK_CONFIG, isJson: false }, "secret", "fail", "form-encoded"],
  [{ ...WEBHOOK_CONFIG, lastStatus: 401 }, "secret", "fail", "signature"],
  [{ ...WEBHOOK_CONFIG, lastStatus: 0 }, "secret", "warn", "no response"],
  [{ ...WEBHOOK_CONFIG, url: "https://old.example/", lastStatus: 404 }, "secret", "fail", "old.example"],
  [{ ...WEBHOOK_CONFIG, url: "https://tunnel.example/" }, "secret", "warn", "tunnel.example"],
])(
  "the webhook %j with the secret %s has the status %s",
  (webhookConfig, webhookSecret, status, expectedText) => {
    const configuration = {
      app: { webhookSecret },
      publicUrl: "https://review.example",
      environment: { app: {} },
    };
    expect(checkWebhook({ hook: webhookConfig }, configuration, SETTINGS_URL)).toMatchObject({
      status,
      found: expect.stringContaining(expectedText),
    });
  },
);

test("a problem that prevents reviews is a failure, and one that only limits them is a warning", () => {
  const buildPermissions = (overrides = {}) => ({ permissions: { ...APP_PERMISSIONS, ...overrides } });
  const buildInstallationState = (overrides) => ({
    ...buildPermissions(),
    installations: [{ account: { login: "acme" }, ...buildPermissions(), ...overrides }],
  });
  const buildAppStateWithoutEvent = (event) => ({
    hook: WEBHOOK_CONFIG,
    events: APP_EVENTS.filter((appEvent) => appEvent !== event),
  });
  const appliedMigrationTimestamps = listKnownMigrations().map(({ folderMillis }) => folderMillis);
  const filePath = join(createTemporaryDirectory(), "file");
  writeFileSync(filePath, "");
  const checksByStatus = {
    ok: [
      checkNode("100.0.0"),
      checkMigrations(appliedMigrationTimestamps.slice(0, 1)),
      checkPermissions(buildPermissions({ issues: "write" }), SETTINGS_URL),
      checkInstallations(buildInstallationState({}), SETTINGS_URL),
      checkEvents({ hook: null, events: [] }, SETTINGS_URL),
    ],
    warn: [
      checkPermissions(buildPermissions({ merge_queues: undefined }), SETTINGS_URL),
      checkInstallations(buildInstallationState(buildPermissions({ checks: "read" })), SETTINGS_URL),
      checkInstallations(buildInstallationState({ isSuspended: true }), SETTINGS_URL),
      checkEvents(buildAppStateWithoutEvent("merge_group"), SETTINGS_URL),
    ],
    fail: [
      checkNode("20.9.0"),
      checkDataDirectory(join(filePath, "data")),
      checkMigrations([...appliedMigrationTimestamps, Date.now()]),
      checkPermissions(buildPermissions({ contents: "read" }), SETTINGS_URL),
      checkEvents(buildAppStateWithoutEvent("pull_request"), SETTINGS_URL),
    ],
  };
  for (const [status, checks] of Object.entries(checksByStatus))
    expect(checks).toMatchObject(checks.map(() => ({ status })));
});
