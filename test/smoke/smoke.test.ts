import { expect, onTestFinished, test } from "vitest";
import { DESCRIPTIONS_BY_ASSUMPTION } from "#/scripts/smoke/assumptions.ts";
import { checkAccess } from "#/scripts/smoke/check-access.ts";
import { combineChecks } from "#/scripts/smoke/model-results.ts";
import { createResult, SmokeReport } from "#/scripts/smoke/report.ts";
import { runSmoke } from "#/scripts/smoke/run-smoke.ts";
import { readSmokeSettings } from "#/scripts/smoke/settings.ts";
import { openTestDatabase } from "#/test/support/database.ts";
import { startSmokeFixture } from "./smoke-fixture.ts";

const SMOKE_OPTIONS = { scratchRepository: "acme/scratch", maxUsd: 5, timeoutMinutes: 10 };
const ASSUMPTION_COUNT = Object.keys(DESCRIPTIONS_BY_ASSUMPTION).length;

async function startFixture(panelOverrides) {
  const fixture = await startSmokeFixture(panelOverrides);
  onTestFinished(fixture.close);
  return fixture;
}

/** Runs the smoke test, and asserts that it leaves no branch or label and does not change `main`. */
async function runAgainstFakes({ github, model, repository, variables }, interruptPattern = null) {
  const initialMainSha = repository.getBranchTip("main");
  const interruptController = new AbortController();
  const lines = [];
  const exitStatus = await runSmoke(readSmokeSettings(SMOKE_OPTIONS, variables), {
    interruptSignal: interruptController.signal,
    pollIntervalMs: 10,
    printLine(line) {
      lines.push(line);
      if (interruptPattern?.test(line)) interruptController.abort();
    },
    database: await openTestDatabase(),
  });
  expect([repository.listBranches(), repository.listLabels()]).toEqual([["main"], []]);
  expect(repository.getBranchTip("main")).toBe(initialMainSha);
  expect([...github.violations, ...model.violations]).toEqual([]);
  return { exitStatus, output: lines.join("\n") };
}

test("every assumption passes, and the pull request is fixed and merged", async () => {
  const fixture = await startFixture();
  const { exitStatus, output } = await runAgainstFakes(fixture);

  expect(output).toContain(`${ASSUMPTION_COUNT} passed, 0 failed, 0 not checked.`);
  expect(exitStatus).toBe(0);
  const [pull] = fixture.repository.listPulls();
  expect(pull).toMatchObject({ state: "merged", mergedBy: "tribunal[bot]" });
  const mergedSource = fixture.repository.readFile(pull.head, "tribunal-smoke/average.js").content.toString();
  expect(mergedSource).toContain("index < values.length");
});

test("a violated assumption fails the run, secrets are masked, and an interrupt closes the pull request", async () => {
  const fixture = await startFixture();
  const message = `Not accessible with ${fixture.variables.GITHUB_TOKEN}`;
  fixture.github.failNext({ body: /updateRefs/ }, { status: 403, body: { message }, failureCount: 2 });
  const { exitStatus, output } = await runAgainstFakes(fixture, /check-run-update/);

  expect(output).toMatch(
    /FAILED +update-refs\n +Expected: updateRefs moves .*\n +Observed: Not accessible with /,
  );
  expect(output).toMatch(
    /not checked +update-refs-outdated-sha\n +Reason: Prerequisite update-refs did not pass\./,
  );
  expect(output).toMatch(/not checked +merge\n +Reason: The run was interrupted\./);
  expect(output).not.toContain(fixture.variables.GITHUB_TOKEN);
  expect(exitStatus).toBe(1);
  expect(fixture.repository.listPulls()).toMatchObject([{ state: "closed" }]);
});

test("invalid credentials and repositories are rejected before any write", async () => {
  const { github, repository, variables } = await startFixture();
  const expectRejection = (message, overrides = {}, options = SMOKE_OPTIONS) =>
    expect(checkAccess(readSmokeSettings(options, { ...variables, ...overrides }))).rejects.toThrow(message);

  await expectRejection("authenticate with GITHUB_APP_ID", { GITHUB_APP_ID: "999" });
  await expectRejection("authenticate with GITHUB_TOKEN", { GITHUB_TOKEN: "unknown" });
  await expectRejection("reader, who needs write access", { GITHUB_TOKEN: github.issueToken("reader") });
  await expectRejection("installed on acme/other", {}, { ...SMOKE_OPTIONS, scratchRepository: "acme/other" });
  await repository.openPull({ files: { "a.txt": "a\n" } });
  await expectRejection("Close #1.");
  repository.grantAppPermissions({ contents: "read" });
  await expectRejection("lacks these permissions: contents");
  await github.createRepository("acme/shop");
  await expectRejection("on no other repository");
  expect(github.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
});

test("readSmokeSettings lists every missing setting in its error", () => {
  expect(() => readSmokeSettings({ ...SMOKE_OPTIONS, scratchRepository: undefined }, {})).toThrow(
    /--scratch-repository.*\n.*GITHUB_APP_ID.*\n.*GITHUB_PRIVATE_KEY.*\n.*GITHUB_TOKEN.*\n.*ANTHROPIC_API_KEY/,
  );
});

test.for([
  [["ok", "ok"], "passed"],
  [["ok", "warn"], "failed"],
  [["skip", "fail"], "failed"],
  [["ok", "skip"], "not_checked"],
  [[], "not_checked"],
])("combineChecks maps the doctor statuses %j to %s", ([statuses, expected]) => {
  expect(combineChecks(statuses.map((status) => ({ status, found: "" }))).status).toBe(expected);
});

test("a run with unchecked assumptions and no failure has exit status 3", () => {
  const report = new SmokeReport(() => {}, new AbortController().signal);
  report.recordResult("review", createResult(true, ""));
  expect(report.finishRun("The run was interrupted.")).toBe(3);
});

test("a timeout fails the running check, and later checks do not start", async () => {
  const timeoutController = new AbortController();
  const report = new SmokeReport(() => {}, timeoutController.signal);
  const hasPassed = await report.checkAssumption("review", async () => {
    timeoutController.abort(new DOMException("Timed out", "TimeoutError"));
    timeoutController.signal.throwIfAborted();
  });
  expect(hasPassed).toBe(false);
  await expect(report.checkAssumption("merge", async () => createResult(true, ""))).rejects.toThrow(
    "Timed out",
  );
  expect(report.finishRun("")).toBe(1);
});
