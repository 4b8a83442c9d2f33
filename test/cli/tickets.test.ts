import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startGitHub } from "#/test/fakes/github/index.ts";
import { startLinear } from "#/test/fakes/trackers/linear.ts";
import { createRepository, createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { registerTrackerCleanup } from "#/test/support/trackers.ts";
import { runInProcess } from "./run-in-process.ts";

test("`context` reads the ticket of a local branch and of a private pull request, but not of a public one", async () => {
  const fakeLinear = await registerTrackerCleanup(
    startLinear([{ identifier: "ENG-1", title: "Private refunds" }]),
  );
  const github = await startGitHub();
  onTestFinished(() => github.close());
  const cacheDirectory = createTemporaryDirectory();
  const env = {
    TRIBUNAL_LINEAR_URL: fakeLinear.url,
    TRIBUNAL_LINEAR_TOKEN: fakeLinear.token,
    TRIBUNAL_POLICY_FILE: join(cacheDirectory, "policy.yml"),
    GITHUB_URL: github.url,
    GITHUB_TOKEN: github.issueToken("author"),
    XDG_CACHE_HOME: cacheDirectory,
  };
  writeFileSync(env.TRIBUNAL_POLICY_FILE, "linear_teams: [eng]\n");
  const { dir, runGit, writeFiles } = createRepository({ "a.ts": "1;\n" });
  runGit("switch", "--quiet", "--create", "eng-1-refunds");
  writeFiles({ "a.ts": "2;\n" });
  const repo = await github.createRepository("acme/shop", {
    files: { "a.ts": "1;\n" },
    collaborators: { author: "write" },
  });
  const pull = await repo.openPull({ author: "author", title: "ENG-1", files: { "a.ts": "2;\n" } });
  const readContext = async (...args) => (await runInProcess(["context", ...args], { cwd: dir, env })).stdout;

  for (const output of await Promise.all([readContext(), readContext(pull.url)]))
    expect(output).toMatch(/ENG-1 Private refunds.*Applied: ticket `ENG-1`/s);
  repo.makePublic();
  const publicOutput = await readContext(pull.url);
  expect(publicOutput).toContain("`ENG-1`, not available to a public repository");
  expect(publicOutput).not.toContain("Private refunds");
  expect(github.violations).toEqual([]);
});
