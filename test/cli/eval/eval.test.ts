import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runInProcess } from "#/test/cli/run-in-process.ts";
import { startPanelModel } from "#/test/engine/panel/harness.ts";
import { startGitHub } from "#/test/fakes/github/index.ts";
import {
  SERIAL_REQUESTS_DEFECT,
  SIGN_IN_FILES,
  SQL_INJECTION_DEFECT,
  STORED_PASSWORD_DEFECT,
  UNCHECKED_RESPONSE_DEFECT,
  UNTESTED_GUARD_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { runTribunal } from "#/test/support/production.ts";

// These scripts verify the scoring. They do not measure a model's review quality.
const SEEDED_DEFECTS = [
  SQL_INJECTION_DEFECT,
  { ...SQL_INJECTION_DEFECT, reviewer: "spec" },
  { ...STORED_PASSWORD_DEFECT, judge: { outcome: "drop" } },
  { ...SERIAL_REQUESTS_DEFECT, critic: { opinion: "rejected" }, judge: { outcome: "drop" } },
  UNCHECKED_RESPONSE_DEFECT,
];
const EXPECTED_DEFECT_TITLES = [SQL_INJECTION_DEFECT, STORED_PASSWORD_DEFECT, UNTESTED_GUARD_DEFECT].map(
  ({ title }) => title,
);

const BASELINE_FINDINGS = [UNTESTED_GUARD_DEFECT, UNTESTED_GUARD_DEFECT].map(({ title }) => ({
  path: "a.ts",
  line: 1,
  claim: title,
  title,
}));

async function createFixture(files, interceptRequest = (_request) => undefined) {
  const cwd = createTemporaryDirectory();
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(cwd, name), JSON.stringify(content));
  const model = await startPanelModel({
    defects: SEEDED_DEFECTS,
    interceptRequest(request) {
      if (request.role === "baseline")
        return { json: { findings: BASELINE_FINDINGS.filter(() => request.diff.includes("password")) } };
      if (request.role !== "matcher") return interceptRequest(request);
      const matches = request.listSectionEntries("Findings").map(({ number, title }) => ({
        number,
        reason: "",
        defects: EXPECTED_DEFECT_TITLES.includes(title) ? [EXPECTED_DEFECT_TITLES.indexOf(title) + 1] : [],
      }));
      return { json: { matches } };
    },
  });
  const env = {
    ANTHROPIC_API_KEY: model.apiKey,
    ANTHROPIC_BASE_URL: model.url,
    XDG_CACHE_HOME: createTemporaryDirectory(),
  };
  async function runEval(args = [], extraEnv = {}) {
    const initialCallCount = model.calls.length;
    const processResult = await runInProcess(["eval", ".", ...args], { cwd, env: { ...env, ...extraEnv } });
    return {
      ...processResult,
      callCount: model.calls.length - initialCallCount,
      parseJson: () => JSON.parse(processResult.stdout),
    };
  }
  return { model, runEval };
}

test("each stage is scored, an incomplete case is excluded, and a second run calls the model only for uncached results", async () => {
  let shouldModelRefuse = true;
  const { runEval } = await createFixture(
    {
      "defective.json": { title: "Sign in", changes: SIGN_IN_FILES, expect: EXPECTED_DEFECT_TITLES },
      "clean.json": { title: "Harmless", changes: { "a.ts": "export const a = 1;\n" }, expect: [] },
    },
    ({ role, context }) =>
      shouldModelRefuse && role === "spec" && context.includes("Harmless")
        ? { text: "", stopReason: "refusal" }
        : undefined,
  );

  const overBudgetRun = await runEval(["--max-usd", "0.01"]);
  expect([overBudgetRun.code, overBudgetRun.callCount]).toEqual([3, 0]);
  expect(overBudgetRun.stdout).toMatch(/0 of 2 cases scored.*INCOMPLETE.*limit of \$0.01 for this run/s);

  const firstRun = await runEval(["--format", "json"]);
  expect(firstRun.code).toBe(3);
  expect(firstRun.parseJson()).toMatchObject({
    complete: false,
    counts: { cases: 2, scored: 1, clean: 0 },
    stages: {
      reviewers: { findings: 5, found: 2, precision: 2 / 5, recall: 2 / 3, f1: 1 / 2 },
      merge: { findings: 4, found: 2 },
      critic: { findings: 3, found: 2 },
      judge: { findings: 2, found: 1, precision: 1 / 2, recall: 1 / 3, f1: 2 / 5, median_turns: 3 },
    },
    baseline: { findings: 2, found: 1, precision: 1 / 2, median_turns: 1, median_calls: 1 },
    cases: [
      {
        name: "clean",
        status: "incomplete",
        reason: expect.stringContaining("The model refused to answer."),
      },
      {
        missed: EXPECTED_DEFECT_TITLES.slice(1),
        unexpected: [expect.stringContaining(UNCHECKED_RESPONSE_DEFECT.title)],
      },
    ],
  });

  shouldModelRefuse = false;
  const secondRun = await runEval(["--format", "json"]);
  const {
    counts,
    cases,
    overall: overallScores,
    stages,
    matching_usd: matchingUsd,
    paid_usd: paidUsd,
  } = secondRun.parseJson();
  expect([secondRun.code, secondRun.callCount, counts.clean]).toEqual([0, 2, 1]);
  expect(cases[1]).toEqual(firstRun.parseJson().cases[1]);
  expect(
    Math.min(
      matchingUsd,
      paidUsd,
      overallScores.usd - stages.critic.usd,
      stages.critic.usd - stages.merge.usd,
    ),
  ).toBeGreaterThan(0);

  const thirdRun = await runEval();
  expect(thirdRun.callCount).toBe(0);
  expect(thirdRun.stdout).toContain("| **judge** (overall) | 50.0% | 33.3% | 40.0% | 0 of 1 | 2 | 1 of 3 |");
});

test("Martian's cases and commit cases are loaded from GitHub, without the discussion that reveals the expected findings", async () => {
  const github = await startGitHub();
  onTestFinished(() => github.close());
  const repo = await github.createRepository("acme/shop", {
    files: { "README.md": "A shop.\n" },
    collaborators: { author: "write" },
    shouldInstall: false,
  });
  const pull = await repo.openPull({ title: "Add signing in", files: SIGN_IN_FILES });
  await pull.addComment("author", "The query is open to injection.");
  const comments = EXPECTED_DEFECT_TITLES.map((comment) => ({ comment, severity: "High" }));
  const goldenCases = [pull.url, `${pull.url}0`].map((url) => ({
    pr_title: "Add signing in",
    url,
    comments,
  }));
  const defects = EXPECTED_DEFECT_TITLES.map((description) => ({ description }));
  const commitCase = {
    repo: "acme/shop",
    base: repo.listCommits(pull.head)[1].sha,
    head: pull.head,
    defects,
  };
  const { runEval, model } = await createFixture({ "golden.json": goldenCases, "mined.jsonl": commitCase });

  expect(await runEval()).toMatchObject({
    code: 2,
    callCount: 0,
    stderr: expect.stringContaining("GITHUB_TOKEN"),
  });
  const evalRun = await runEval(["--format", "json"], {
    GITHUB_URL: github.url,
    GITHUB_TOKEN: github.issueToken("author"),
  });
  expect(evalRun.parseJson().cases).toMatchObject([
    { name: "acme/shop#1", stages: { judge: { found: 1, faults: 3 } } },
    { status: "incomplete", reason: expect.stringContaining("There is no pull request") },
    { name: `acme/shop@${commitCase.head.slice(0, 7)}`, stages: { judge: { found: 1, faults: 3 } } },
  ]);
  expect(JSON.stringify(model.calls)).not.toContain("open to injection");
  expect(github.violations).toEqual([]);
});

test("with no path argument, `eval` uses the bundled cases", async () => {
  const { code, stdout } = await runTribunal(["eval", "--list"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("- go-clean-loop-variable (clean)\n")]);
});
