import { expect, onTestFinished, test } from "vitest";
import { startPanelModel } from "#/test/engine/panel/harness.ts";
import { startGitHub } from "#/test/fakes/github/index.ts";
import { SIGN_IN_FILES, SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { runTribunal } from "#/test/support/production.ts";
import { startProxy } from "#/test/support/proxy.ts";
import { runInProcess } from "./run-in-process.ts";

async function startFakeGitHub() {
  const github = await startGitHub();
  onTestFinished(async () => {
    await github.close();
    expect(github.violations).toEqual([]);
  });
  return github;
}

async function createFixture() {
  const [github, model] = await Promise.all([
    startFakeGitHub(),
    startPanelModel({ defects: [SQL_INJECTION_DEFECT] }),
  ]);
  const repo = await github.createRepository("acme/shop", {
    files: { "AGENTS.md": "Bind every parameter.\n" },
    collaborators: { author: "write" },
    shouldInstall: false,
  });
  const pull = await repo.openPull({ title: "Add signing in", body: "With a guard.", files: SIGN_IN_FILES });
  const env = {
    GITHUB_URL: github.url,
    GITHUB_TOKEN: github.issueToken("author"),
    ANTHROPIC_API_KEY: model.apiKey,
    ANTHROPIC_BASE_URL: model.url,
    XDG_CACHE_HOME: createTemporaryDirectory(),
  };
  const runReview = (args: string[], envOverrides = {}) =>
    runInProcess(["review", ...args], { env: { ...env, ...envOverrides } });
  return { github, model, pull, runReview, env };
}

test("a pull request is reviewed with a personal access token through a proxy, and nothing is posted", async () => {
  const proxy = await startProxy();
  const { github, model, pull, env } = await createFixture();
  await pull.addComment("author", "Ready for a look.");
  const { code, stdout, stderr } = await runTribunal(
    ["review", `${pull.url}/files?w=1`, "--format", "json"],
    {
      env: { ...env, HTTP_PROXY: proxy.url },
    },
  );
  const serializedCalls = JSON.stringify(model.calls);

  expect(JSON.parse(stdout)).toMatchObject({
    title: "Add signing in",
    findings: [{ path: "src/user.service.ts", line: 2 }],
  });
  expect(code).toBe(1);
  expect(serializedCalls).toMatch(/Bind every parameter.*With a guard.*Ready for a look/);
  expect(serializedCalls + stdout + stderr).not.toContain(env.GITHUB_TOKEN);
  expect(github.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
  expect(proxy.listClients(github.url)).toEqual(["git", "tribunal"]);
  expect(proxy.listRequests(model.url)).toHaveLength(model.calls.length);
  expect([...pull.reviews, ...pull.checkRuns]).toEqual([]);
});

test("a URL on another host is rejected before any request", async () => {
  const [{ github, runReview }, otherGitHub] = await Promise.all([createFixture(), startFakeGitHub()]);

  expect(await runReview([`${otherGitHub.url}/acme/shop/pull/1`])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Set GITHUB_URL"),
  });
  expect([...github.requests, ...otherGitHub.requests]).toEqual([]);
});

test("a URL that cannot be resolved gets a one-line error with the cause", async () => {
  const { github, model, pull, runReview } = await createFixture();
  const errorCases: [string[], object, string][] = [
    [[pull.url], { GITHUB_TOKEN: "" }, "Set GITHUB_TOKEN"],
    [[pull.url], { GITHUB_TOKEN: "expired" }, "GITHUB_TOKEN"],
    [[pull.url], { GITHUB_TOKEN: github.issueToken("external-user") }, "GITHUB_TOKEN cannot access it"],
    [[`${pull.url}9`], {}, "There is no pull request"],
    [[`${github.url}/acme/shop/issues/1`], {}, "is not a pull request's URL"],
    [[pull.url, "--staged"], {}, "cannot be combined"],
  ];

  expect(await Promise.all(errorCases.map(([args, envOverrides]) => runReview(args, envOverrides)))).toEqual(
    errorCases.map(([, , cause]) => ({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(`^tribunal: .*${cause}.*\n$`),
    })),
  );
  expect(model.calls).toEqual([]);
});
