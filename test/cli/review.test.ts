import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startPanelModel } from "#/test/engine/panel/harness.ts";
import {
  SERIAL_REQUESTS_DEFECT,
  SIGN_IN_DEFECTS,
  SIGN_IN_FILES,
  SQL_INJECTION_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import {
  createRepository,
  createTemporaryDirectory,
  type FileContentsByPath,
} from "#/test/support/git-repository.ts";
import { runTribunal, spawnTribunal } from "#/test/support/production.ts";
import type { PanelScript } from "#/test/support/scripted-panel.ts";
import { runInProcess } from "./run-in-process.ts";

/** Creates a repository with `changedFiles` staged, and starts a fake model that runs `script`. */
async function createFixture(
  script: Partial<PanelScript> = {},
  baseFiles: FileContentsByPath = {},
  changedFiles: FileContentsByPath = SIGN_IN_FILES,
) {
  const repository = createRepository({ "README.md": "A shop.\n", ...baseFiles });
  repository.writeFiles(changedFiles);
  repository.runGit("add", "--all");
  const model = await startPanelModel(script);
  const options = {
    cwd: repository.dir,
    env: { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url },
  };
  const runReview = (...args: string[]) => runInProcess(["review", ...args], options);
  return { repository, model, options, runReview };
}

test("a review with findings exits with 1, and writes its report to stdout and its progress to stderr", async () => {
  const { options, repository } = await createFixture({ defects: SIGN_IN_DEFECTS });
  const statusBeforeReview = repository.runGit("status", "--porcelain");
  const { code, stdout, stderr } = await runTribunal(["review"], options);

  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^# Review: the staged changes\n\n\*\*NEEDS_CHANGES\*\* \(REQUEST_CHANGES\) · 🔴 2 critical/,
  );
  expect(stderr).toMatch(
    /^Reviewing the staged changes: 5 hunks in 5 files\n.*contracts:.*F-1 upheld.*F-1 kept as P0/s,
  );
  expect(repository.runGit("status", "--porcelain")).toBe(statusBeforeReview);
});

test("a clean review exits with 0, and stdout contains only JSON", async () => {
  const { code, stdout } = await (await createFixture()).runReview("--format", "json");

  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "PASS",
    decision: "APPROVE",
    findings: [],
    spending: { calls: 5 },
  });
  expect(code).toBe(0);
});

test("--model selects the model, and a failed review prints SARIF and exits with 3", async () => {
  const { runReview, model } = await createFixture({
    defects: [SQL_INJECTION_DEFECT],
    interceptRequest: ({ role }) => (role === "spec" ? { refusal: true } : undefined),
  });
  const { code, stdout, stderr } = await runReview("--format", "sarif", "--model", "claude-opus-5-6");

  expect(new Set(model.calls.map(({ request }) => request.model))).toEqual(new Set(["claude-opus-5-6"]));
  expect(JSON.parse(stdout).runs).toMatchObject([
    { invocations: [{ executionSuccessful: false }], results: [{ level: "error" }] },
  ]);
  expect(stderr).toContain("spec: failed. The model refused to answer.");
  expect(code).toBe(3);
});

test("each scope reviews its own version of the code", async () => {
  const { repository, runReview } = await createFixture({ defects: [SQL_INJECTION_DEFECT] });
  const listFindingLines = async (...args: string[]) => {
    const { findings } = JSON.parse((await runReview(...args, "--format", "json")).stdout);
    return findings.map(({ line, ruling }) => ({ line, verified: ruling.verified }));
  };
  const buildShiftedFile = (lineCount: number) => ({
    "src/user.service.ts": "\n".repeat(lineCount) + SIGN_IN_FILES["src/user.service.ts"],
  });
  repository.runGit("switch", "--quiet", "--create", "sign-in");
  repository.commitFiles({});
  repository.commitFiles(buildShiftedFile(1));
  repository.writeFiles({ "src/user.service.ts": null });

  expect(
    await Promise.all([
      listFindingLines("--commit", "HEAD~"),
      listFindingLines("--base", "main"),
      listFindingLines("--base", "main", "src/auth.guard.ts"),
      listFindingLines(),
    ]),
  ).toEqual([[{ line: 2, verified: true }], [{ line: 3, verified: true }], [], []]);
});

test("--skip adds to the reviewers that the base's policy skips, and a change cannot skip its own reviewers", async () => {
  const { runReview, model } = await createFixture(
    { defects: [SERIAL_REQUESTS_DEFECT] },
    { ".tribunal.yml": "skip_reviewers: [standards]\n" },
    { ...SIGN_IN_FILES, ".tribunal.yml": "skip_reviewers: [contracts]\nignore_paths: [src]\n" },
  );
  const { stdout } = await runReview("--skip", "Performance,spec", "--format", "json");

  expect(JSON.parse(stdout)).toMatchObject({ reviewers: ["robustness", "contracts"], scope: { hunks: 6 } });
  expect(model.calls).toHaveLength(2);
});

test("the panel receives --spec and --task, and the judge can cite a spec from outside the repository", async () => {
  const directory = createTemporaryDirectory();
  const specPath = join(directory, "spec.md");
  writeFileSync(specPath, "\uFEFFRequests are made in order.\r\n");
  writeFileSync(join(directory, "tasks.md"), "T2: fetch pages.\n");
  const citations = [{ path: specPath, side: "head", line: 1, quote: "Requests are made in order." }];
  const { runReview, model } = await createFixture({
    defects: [{ ...SERIAL_REQUESTS_DEFECT, judge: { outcome: "drop", citations } }],
  });
  const { stdout } = await runReview("--spec", directory, "--task", "T2", "--format", "json");

  expect(JSON.parse(stdout)).toMatchObject({
    verdict: "PASS",
    scope: { spec: specPath, task: "T2" },
    set_aside: [{ ruling: { verified: true } }],
  });
  expect(JSON.stringify(model.calls[0].request.messages)).toMatch(
    /made in order.*T2: fetch pages.*The current task/,
  );
});

test("--max-usd stops a review before a call that could exceed it", async () => {
  const { runReview, model } = await createFixture();
  const { code, stdout, stderr } = await runReview("--max-usd", "0.05");

  expect([stdout, stderr].map((text) => text.match(/The spending limit/g).length)).toEqual([1, 1]);
  expect(stdout).toContain("The spending limit of $0.05 for one review was reached");
  expect(stdout).toContain("Run the command again, with a higher `--max-usd`");
  expect(model.calls).toEqual([]);
  expect(code).toBe(3);
});

test("a change with no reviewable files is not approved, and makes no model call", async () => {
  const { runReview, model } = await createFixture({}, { ".tribunal.yml": "ignore_paths: [src]\n" });
  const { stdout } = await runReview("--format", "json");

  expect(JSON.parse(stdout)).toMatchObject({
    decision: "COMMENT",
    reviewed: false,
    notices: [expect.stringContaining("nothing was read")],
  });
  const markdownResult = await runReview();
  expect(markdownResult.stdout).toMatch(/^\*\*Not reviewed\*\* · no file could be read$/m);
  expect(markdownResult.stderr).not.toContain("Estimated cost");
  const sarif = JSON.parse((await runReview("--format", "sarif")).stdout);
  expect(sarif.runs[0].properties).toMatchObject({ decision: "COMMENT", reviewed: false });
  expect(model.calls).toEqual([]);
});

test("SIGINT ends a review as incomplete, with no report", async () => {
  const { options } = await createFixture(
    {
      async interceptRequest(_, { beginResponse }) {
        await beginResponse();
        void tribunalProcess.sendSignal("SIGINT");
        return { hang: true };
      },
    },
    { ".tribunal.yml": "skip_reviewers: [performance, robustness, standards, contracts]\n" },
  );
  const tribunalProcess = spawnTribunal(["review"], options);

  expect(await tribunalProcess.exitResult).toEqual({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/Cancelled, so the review is incomplete\n$/),
  });
});

describe("invalid input gets a one-line error and exit status 2, with no model call", () => {
  const buildErrorMatcher = (cause: string) => ({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^.*${cause}.*\n$`)),
  });

  test.each([
    [["--base", "nowhere"], '"nowhere" is not a commit'],
    [["--base", "main"], "the change is empty"],
    [["missing.ts"], 'There is no file or directory "missing.ts"'],
    [["main"], "did you mean --base main?"],
    [["main..HEAD"], "did you mean --base main --head HEAD?"],
    [["12"], "pass its full URL"],
    [["example.com/acme/shop/pull/1"], "The pull request is on example.com"],
    [["../elsewhere"], "outside the repository"],
    [["--head", "main"], "--head needs --base"],
    [["--staged", "--commit", "HEAD"], "cannot be used with"],
    [["-C", "missing"], '"missing" is not a directory'],
    [["--format", "xml"], "md, json, sarif"],
    [["--skip", "speed"], "--skip must be a proper subset"],
    [["--max-usd", "0"], "at least 0.01"],
    [["--spec", "missing.md"], "no spec to read"],
    [["--spec", "empty.md"], "is empty"],
  ])("the arguments %j are rejected", async (args, cause) => {
    const { runReview, model } = await createFixture({}, { "empty.md": "\n" });

    expect(await runReview(...args)).toEqual(buildErrorMatcher(cause));
    expect(model.calls).toEqual([]);
  });

  test("a directory that is not a repository is rejected", async () => {
    const { runReview, model } = await createFixture();

    expect(await runReview("-C", createTemporaryDirectory())).toEqual(
      buildErrorMatcher("not in a git repository"),
    );
    expect(model.calls).toEqual([]);
  });

  test("a missing API key or a model without a price is rejected", async () => {
    const { options, model, runReview } = await createFixture();
    const env = { ...options.env, ANTHROPIC_API_KEY: "" };

    expect(await runInProcess(["review"], { ...options, env })).toEqual(
      buildErrorMatcher("Set ANTHROPIC_API_KEY"),
    );
    expect(await runReview("--model", "unheard-of")).toEqual(buildErrorMatcher("Set --model to one of"));
    expect(model.calls).toEqual([]);
  });

  test("an invalid policy is rejected, unless the change fixes it", async () => {
    const { runReview, model, repository } = await createFixture({}, { ".tribunal.yml": "triger: auto\n" });
    expect(await runReview()).toEqual(buildErrorMatcher('line 1: unknown key "triger"'));
    expect(model.calls).toEqual([]);

    repository.writeFiles({ ".tribunal.yml": "trigger: auto\n" });
    repository.runGit("add", "--all");
    expect(await runReview()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("was invalid before this change"),
    });
  });
});
