import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { createDiffFixture, listChangedLines } from "#/test/domain/diff/changes.ts";
import { createRepository, createTemporaryDirectory } from "#/test/support/git-repository.ts";

afterEach(() => vi.unstubAllEnvs());

test("openWorkingCopy accepts a subdirectory, and reports why a repository cannot be opened", async () => {
  const { dir } = createRepository({ "src/deep/a": "" });
  expect(await openWorkingCopy(join(dir, "src/deep"))).toMatchObject({ root: dir, prefix: "src/deep" });
  await expect(openWorkingCopy(join(dir, "missing"))).rejects.toThrow("is not a directory");
  await expect(openWorkingCopy(createTemporaryDirectory())).rejects.toThrow("is not in a git repository");
  vi.stubEnv("PATH", createTemporaryDirectory());
  await expect(openWorkingCopy(dir)).rejects.toThrow("Could not run git");
});

test("resolveCommit rejects a ref that is not a commit", async () => {
  const { base, runGit, repository } = await createDiffFixture({ a: "" });
  runGit("tag", "-a", "v1", "-m", "Release");
  expect(await repository.resolveCommit("v1")).toBe(base);
  for (const ref of ["nope", "--all", "^main", "main..main", "HEAD:a", "@{upstream}", ""]) {
    await expect(repository.resolveCommit(ref)).rejects.toThrow(
      `"${ref}" is not a commit, branch or tag in this repository`,
    );
  }
});

test("a repository without commits can be diffed and listed", async () => {
  const { dir, runGit, writeFiles } = createRepository();
  writeFiles({ staged: "new\n", untracked: "", ".gitignore": "ignored\n.gitignore\n", ignored: "" });
  runGit("add", "staged");
  const repository = await openWorkingCopy(dir);

  expect(await repository.findHead()).toBeNull();
  expect(listChangedLines(await repository.readDiff(null, "index"))).toEqual(["+new"]);
  expect(await repository.getSnapshot("index").listHistory("staged", 5)).toEqual([]);
  expect(await repository.listUntrackedFiles()).toEqual(["untracked"]);
});

test("a repository lists commit messages, and finds parents and merge bases", async () => {
  const { base, runGit, commitFiles, repository } = await createDiffFixture({});
  const firstSha = commitFiles({}, "First\n\nWith a body");
  const secondSha = commitFiles({}, "Second");
  expect(await repository.listCommitMessages(base, secondSha, 9)).toEqual(["First\n\nWith a body", "Second"]);
  expect(await repository.listCommitMessages(base, secondSha, 1)).toEqual(["Second"]);
  expect(await repository.findParent(secondSha)).toBe(firstSha);
  expect(await repository.findParent(base)).toBeNull();
  expect(await repository.findMergeBase(secondSha, firstSha)).toBe(firstSha);

  runGit("checkout", "--orphan", "other");
  await expect(repository.findMergeBase(commitFiles({}, "Unrelated"), secondSha)).rejects.toThrow(
    /have no common ancestor$/,
  );
});

test("an error reports a shallow or partial clone as its cause", async () => {
  const { dir, base, runGit, commitFiles } = await createDiffFixture({ a: "1\n" });
  runGit("config", "uploadpack.allowFilter", "true");
  runGit("checkout", "-b", "side");
  commitFiles({ a: "2\n" });
  runGit("checkout", "main");
  commitFiles({ a: "3\n" });
  const cloneRepository = (...options) => {
    const directory = createTemporaryDirectory();
    runGit("clone", ...options, `file://${dir}`, directory);
    return openWorkingCopy(directory);
  };

  const shallowClone = await cloneRepository("--depth=1", "--no-single-branch");
  await expect(shallowClone.findParent("HEAD")).rejects.toThrow("shallow clone");
  await expect(shallowClone.findMergeBase("HEAD", "origin/side")).rejects.toThrow("shallow clone");
  const partialClone = await cloneRepository("--filter=blob:none", "--no-checkout");
  await expect(partialClone.readDiff(base, { commit: "HEAD" })).rejects.toThrow("partial clone");
});

test("a commit hook's GIT_INDEX_FILE applies only to its own repository", async () => {
  const { dir, runGit, writeFiles } = createRepository({ a: "1\n" });
  const otherRepository = createRepository({ b: "1\n" });
  writeFiles({ a: "2\n" });
  runGit("add", "a");
  copyFileSync(join(dir, ".git/index"), join(dir, ".git/next-index.lock"));
  runGit("read-tree", "HEAD");

  for (const indexPath of [".git/next-index.lock", join(dir, ".git/next-index.lock")]) {
    vi.stubEnv("GIT_INDEX_FILE", indexPath);
    expect(listChangedLines(await (await openWorkingCopy(dir)).readDiff("HEAD", "index"))).toEqual([
      "-1",
      "+2",
    ]);
  }
  expect(await (await openWorkingCopy(otherRepository.dir)).readDiff("HEAD", "index")).toEqual([]);
});

function installGitSpy() {
  const binDirectory = createTemporaryDirectory();
  const gitPath = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  writeFileSync(
    join(binDirectory, "git"),
    `#!/bin/sh\necho "call $1" >>${binDirectory}/log\nenv >>${binDirectory}/log\nexec ${gitPath} "$@"\n`,
    { mode: 0o755 },
  );
  vi.stubEnv("PATH", `${binDirectory}:${process.env.PATH}`);
  return () => readFileSync(join(binDirectory, "log"), "utf8");
}

test("git inherits no credentials", async () => {
  const { dir } = createRepository({});
  for (const name of ["ANTHROPIC_API_KEY", "GITHUB_PRIVATE_KEY", "DATABASE_URL"])
    vi.stubEnv(name, "made-up-secret");
  const readGitLog = installGitSpy();
  await openWorkingCopy(dir);
  expect(readGitLog()).toContain("call rev-parse");
  expect(readGitLog()).not.toContain("made-up-secret");
});

test("computing a large diff and reading all its files spawns three processes", async () => {
  const contentsByPath = Object.fromEntries(
    Array.from({ length: 300 }, (_, index) => [`f${index}`, `${index}\n`.repeat(index * 9)]),
  );
  const { base, commitFiles, diffCommits, repository } = await createDiffFixture({});
  const head = commitFiles(contentsByPath);
  const readGitLog = installGitSpy();

  expect(await diffCommits(base, head)).toHaveLength(300);
  const snapshot = repository.getSnapshot({ commit: head });
  expect(await Promise.all(Object.keys(contentsByPath).map(snapshot.readFile))).toEqual(
    Object.values(contentsByPath),
  );
  expect(readGitLog().match(/^call .*/gm)).toEqual(["call diff-tree", "call ls-tree", "call cat-file"]);
});
