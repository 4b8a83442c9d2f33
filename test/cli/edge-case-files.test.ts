import { expect, test } from "vitest";
import { EDGE_CASE_CHANGE } from "#/test/scenarios/edge-case-change.ts";
import { createRepository } from "#/test/support/git-repository.ts";
import { runInProcess } from "./run-in-process.ts";

test("files with unusual names, line endings and encodings are read from the working tree, with their callers", async () => {
  const { dir, runGit, writeFiles } = createRepository(EDGE_CASE_CHANGE.baseFiles);
  writeFiles(EDGE_CASE_CHANGE.headFiles);
  runGit("add", "--intent-to-add", "wide.sql", "old-mac.c", "bundle.js");

  const { files, spans } = JSON.parse(
    (await runInProcess(["context", "--format", "json"], { cwd: dir })).stdout,
  );
  expect(files.flatMap(({ path, read: isRead }) => (isRead ? path : [])).sort()).toEqual(
    Object.keys(EDGE_CASE_CHANGE.headFiles).sort(),
  );
  expect(spans.map(({ path }) => path)).toEqual(expect.arrayContaining(EDGE_CASE_CHANGE.callerPaths));
});

test("a change that is too large or has no merge base gets a one-line error", async () => {
  const { dir, runGit, commitFiles } = createRepository({ "a.ts": "1;\n" });
  const runContextCommand = (...args) => runInProcess(["context", ...args], { cwd: dir });
  const buildErrorMatcher = (causePattern) => ({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(causePattern),
  });

  runGit("branch", "unrelated", runGit("commit-tree", "main^{tree}", "-m", "Start again"));
  expect(await runContextCommand("--base", "unrelated")).toEqual(
    buildErrorMatcher(/^tribunal: .* no common ancestor\n$/),
  );

  commitFiles({ "empty.txt": "\n".repeat(2_000_000) });
  expect(await runContextCommand("--commit", "HEAD")).toEqual(
    buildErrorMatcher(/^tribunal: .* over 2 million lines.*\n$/),
  );
});
