import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepository } from "#/test/support/git-repository.ts";
import { runTribunal } from "#/test/support/production.ts";
import { runInProcess } from "./run-in-process.ts";

async function listContextFiles(cwd: string, ...args: string[]) {
  const { stdout } = await runInProcess(["context", "--format", "json", ...args], { cwd });
  return JSON.parse(stdout).files.map(({ path, read: isRead, reason }) =>
    isRead ? path : `${path}: ${reason}`,
  );
}

test("each scope selects its own files", async () => {
  const { dir, runGit, writeFiles, commitFiles } = createRepository({ "src/edited.ts": "1;\n" });
  runGit("branch", "feature");
  commitFiles({ "on-main.ts": "2;\n" });
  runGit("switch", "--quiet", "feature");
  commitFiles({ "first.ts": "3;\n" });
  commitFiles({ "src/second.ts": "4;\n" });
  writeFiles({ "staged.ts": "5;\n", "src/edited.ts": "6;\n" });
  runGit("add", "staged.ts");

  const scopeCases: [string[], string[]][] = [
    [[], ["staged.ts"]],
    [["--staged"], ["staged.ts"]],
    [["src"], ["src/edited.ts"]],
    [["--commit", "HEAD"], ["src/second.ts"]],
    [["--commit", "main~"], ["src/edited.ts"]],
    [
      ["--base", "main"],
      ["first.ts", "src/second.ts"],
    ],
    [["--base", "feature", "--head", "main"], ["on-main.ts"]],
    [["-C", join(dir, "src"), "--base", "main", "."], ["src/second.ts"]],
  ];
  expect(await Promise.all(scopeCases.map(([args]) => listContextFiles(dir, ...args)))).toEqual(
    scopeCases.map(([, expectedPaths]) => expectedPaths),
  );
});

test("in a repository with no commits, `context` lists the staged changes", async () => {
  const { dir, runGit, writeFiles } = createRepository();
  writeFiles({ "first.ts": "1;\n" });
  runGit("add", "--all");

  expect(await listContextFiles(dir)).toEqual(["first.ts"]);
});

test("untracked files are listed and never read", async () => {
  const { dir, writeFiles } = createRepository({ "a.ts": "1;\n" });
  writeFiles({ "new.ts": "not for the model\n" });
  expect(await runInProcess(["context"], { cwd: dir })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"git add"'),
  });

  writeFiles({ "a.ts": "2;\n" });
  const { stdout, stderr } = await runTribunal(["context"], { cwd: dir });
  expect(stdout).toContain("-old 1|1;\n+1|2;");
  expect(stdout).not.toContain("not for the model");
  expect(stderr).toContain("1 untracked file went unread");
  expect(await listContextFiles(dir)).toEqual(["a.ts", "new.ts: not tracked by git"]);
});

test("unstaged edits are reported when the staged changes are selected", async () => {
  const { dir, runGit, writeFiles } = createRepository({ "a.ts": "1;\n", "b.ts": "1;\n" });
  writeFiles({ "a.ts": "2;\n", "b.ts": "2;\n" });
  runGit("add", "a.ts");

  expect((await runInProcess(["context"], { cwd: dir })).stderr).toContain("1 file had other edits");
});
