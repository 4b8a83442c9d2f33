import { chmodSync, existsSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import {
  buildNumberedLines,
  computeTestDiff,
  createDiffFixture,
  generateEdgeCaseChange,
  listChangedLines,
} from "#/test/domain/diff/changes.ts";
import { createCommitHistory } from "#/test/support/commit-history.ts";
import { createRepository, createTemporaryDirectory } from "#/test/support/git-repository.ts";

afterEach(() => vi.unstubAllEnvs());

const createImageBytes = (seed) => Uint8Array.from({ length: 2000 }, (_, index) => (index * seed) % 256);

test("applying the hunks to the base reproduces the head", async () => {
  const { textPairsByPath, files } = await generateEdgeCaseChange(1, 200);
  for (const [path, { oldText: baseContent, newText: headContent }] of textPairsByPath) {
    const baseLines = baseContent.split(/(?<=\n)/);
    const rebuiltLines = [];
    let copiedLineCount = 0;
    for (const hunk of files.find((file) => file.path === path)?.hunks ?? []) {
      const startIndex = hunk.oldLineCount === 0 ? hunk.oldStart : hunk.oldStart - 1;
      rebuiltLines.push(...baseLines.slice(copiedLineCount, startIndex));
      copiedLineCount = startIndex + hunk.oldLineCount;
      for (const line of hunk.lines) {
        const text = line.hasNoFinalNewline ? line.text : `${line.text}\n`;
        if (line.kind !== "added") expect(baseLines[line.oldNumber - 1]).toBe(text);
        if (line.kind !== "removed") expect(rebuiltLines.push(text)).toBe(line.newNumber);
      }
    }
    expect([...rebuiltLines, ...baseLines.slice(copiedLineCount)].join("")).toBe(headContent);
  }
});

test("unusual file names are preserved, also in a rename", async () => {
  const fileNames = [
    "a b",
    'q"uote',
    "back\\slash",
    "new\nline",
    "tab\t",
    "ż😀",
    "-rf",
    ":(top)x",
    "*",
    "x b/y",
    "\x01\x7f",
  ];
  const { base, commitFiles, diffCommits, repository } = createCommitHistory(
    Object.fromEntries(fileNames.map((name) => [name, buildNumberedLines(9, { 1: name.repeat(9) })])),
  );
  const head = commitFiles(
    Object.fromEntries(
      fileNames.flatMap((name) => [
        [name, null],
        [`${name}2`, buildNumberedLines(9, { 1: name.repeat(9), 9: "new" })],
      ]),
    ),
  );

  const files = await diffCommits(base, head);
  expect(
    files.map((file) => [file.status, file.oldPath, file.path, ...listChangedLines([file])]).sort(),
  ).toEqual(fileNames.map((name) => ["renamed", name, `${name}2`, "-line 9", "+new"]).sort());
  for (const name of fileNames)
    expect(await repository.readDiff(null, { commit: base }, [name])).toMatchObject([{ path: name }]);
});

test("bytes that are not UTF-8 become replacement characters, in names too", async () => {
  const { dir, base, commitFiles, diffCommits } = await createDiffFixture({});
  writeFileSync(Buffer.concat([Buffer.from(`${dir}/caf`), Buffer.of(0xe9)]), Buffer.of(0x61, 0xe9, 0x0a));
  const files = await diffCommits(base, commitFiles({}));
  expect(files).toMatchObject([{ path: "caf\uFFFD", isBinary: false }]);
  expect(listChangedLines(files)).toEqual(["+a\uFFFD"]);
});

test("diffs cover empty files, modes, symlinks, submodules and type changes", async () => {
  const { dir, base, runGit, writeFiles, diffCommits } = await createDiffFixture({
    deleted: "",
    script: "run\n",
    swapped: "text\n",
  });
  writeFiles({ deleted: null, swapped: null });
  chmodSync(join(dir, "script"), 0o755);
  symlinkSync("script", join(dir, "swapped"));
  symlinkSync("elsewhere", join(dir, "link"));
  runGit("add", "--all");
  runGit("update-index", "--add", "--cacheinfo", `160000,${base},module`);
  runGit("commit", "-m", "Change kinds");

  const files = await diffCommits(base, "HEAD");
  expect(
    files.map((file) => [file.path, file.status, file.oldMode, file.newMode, ...listChangedLines([file])]),
  ).toEqual([
    ["deleted", "deleted", "100644", null],
    ["link", "added", null, "120000", "+elsewhere"],
    ["module", "added", null, "160000", `+Subproject commit ${base}`],
    ["script", "modified", "100644", "100755"],
    ["swapped", "modified", "100644", "120000", "-text", "+script"],
  ]);
});

test("only files with binary content are classified as binary", async () => {
  const files = await computeTestDiff(
    { "changed.png": createImageBytes(3), "was-text": "echo hello\n" },
    {
      "changed.png": createImageBytes(5),
      "new.dat": createImageBytes(7),
      "nul.js": "run(); // \0\n",
      "nul.png": "require('child_process').exec(input); // \0\n",
      "padded.py": Buffer.concat([Buffer.from("run()\n#"), createImageBytes(9)]),
      script: Buffer.concat([Buffer.from("#!/bin/sh\n"), createImageBytes(11)]),
      "was-text": createImageBytes(13),
    },
  );
  expect(files.filter((file) => file.isBinary).map((file) => file.path)).toEqual(["changed.png", "new.dat"]);
  for (const file of files) expect(file.hunks.length > 0).toBe(!file.isBinary);
  expect(listChangedLines(files)).toContain("+run(); // \0");
});

test("git config and attributes neither alter a diff nor run a command", async () => {
  const baseContent = {
    "a.ts": buildNumberedLines(30, { 3: "" }),
    "b.ts": "b\n",
    "c.png": createImageBytes(3),
    "old.ts": buildNumberedLines(9),
    "same.ts": "same\n",
  };
  const headContent = {
    "a.ts": buildNumberedLines(30, { 3: "", 5: "x", 14: "y" }),
    "b.ts": "c\n",
    "c.png": createImageBytes(5),
    "old.ts": null,
    "new.ts": buildNumberedLines(9),
  };
  const { dir, runGit, writeFiles } = createRepository(baseContent);
  writeFiles(headContent);
  runGit("add", "new.ts");
  const readRepositoryState = async () => {
    const repository = await openWorkingCopy(dir);
    const snapshot = repository.getSnapshot("worktree");
    return Promise.all([
      repository.readDiff("HEAD", "worktree"),
      repository.readDiff(null, "index"),
      repository.readDiff(null, { commit: "HEAD" }),
      snapshot.search({ text: "line 2", isWholeWord: true, maxHitCount: 9 }),
      snapshot.listHistory("a.ts", 9),
      repository.listUntrackedFiles(),
    ]);
  };
  const expectedState = await readRepositoryState();

  const homeDirectory = createTemporaryDirectory();
  const spyScript = join(homeDirectory, "spy");
  writeFileSync(spyScript, `#!/bin/sh\ntouch ${homeDirectory}/ran\n`, { mode: 0o755 });
  writeFileSync(join(homeDirectory, "order"), "b.ts\n");
  writeFileSync(
    join(homeDirectory, "config"),
    `[diff]\nnoprefix\nmnemonicPrefix\nsuppressBlankEmpty\nrenames=false\ncontext=9\ninterHunkContext=9
algorithm=patience\nexternal=${spyScript}\norderFile=${homeDirectory}/order\n[diff "spy"]\ntextconv=${spyScript}\ncommand=${spyScript}
[filter "spy"]\nclean=${spyScript}\nprocess=${spyScript}\nrequired\n[color]\nui=always\n[core]\nfsmonitor=${spyScript}\nabbrev=5
[grep]\ncolumn\npatternType=perl\n[log]\nshowSignature\ndate=relative\n[i18n]\nlogOutputEncoding=UTF-16\n`,
  );
  writeFiles({ ".git/info/attributes": "* filter=spy diff=spy\nb.ts -diff\nsame.ts binary\nc.png diff\n" });
  utimesSync(join(dir, "same.ts"), 1, 1);
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(homeDirectory, "config"));
  vi.stubEnv("GIT_DIFF_OPTS", "--unified=0");
  vi.stubEnv("GIT_EXTERNAL_DIFF", spyScript);

  expect(await readRepositoryState()).toEqual(expectedState);
  expect(existsSync(join(homeDirectory, "ran"))).toBe(false);
});

test("the index and the working tree have separate diffs, and a new mtime does not count as a change", async () => {
  const { dir, base, runGit, writeFiles, repository } = await createDiffFixture({
    a: "1\n",
    touched: "same\n",
    "touched.png": createImageBytes(3),
  });
  writeFiles({ a: "2\n", pending: "later\n" });
  runGit("add", "a");
  runGit("add", "--intent-to-add", "pending");
  writeFiles({ a: "3\n" });
  for (const name of ["touched", "touched.png"]) utimesSync(join(dir, name), 1, 1);

  expect(await repository.readDiff(base, "index")).toMatchObject([{ path: "a" }]);
  const files = await repository.readDiff(base, "worktree");
  expect(files.map((file) => file.path)).toEqual(["a", "pending"]);
  expect(listChangedLines(files)).toEqual(["-1", "+3", "+later"]);
});

test("a merge conflict in the index is reported", async () => {
  const { base, runGit, commitFiles, repository } = await createDiffFixture({ a: "1\n" });
  const otherCommit = commitFiles({ a: "2\n" });
  runGit("checkout", "--detach", base);
  commitFiles({ a: "3\n" });
  expect(() => runGit("merge", otherCommit)).toThrow();

  await expect(repository.readDiff("HEAD", "index")).rejects.toThrow('"a" has a merge conflict');
  expect(listChangedLines(await repository.readDiff("HEAD", "worktree"))).toContain("+=======");
});

test("a revision is never parsed as a git option", async () => {
  const { dir, repository } = await createDiffFixture({ a: "1\n" });
  const option = `--output=${join(dir, "written")}`;
  await expect(repository.readDiff(option, "index")).rejects.toThrow();
  await expect(repository.readDiff("HEAD", { commit: option })).rejects.toThrow();
  await expect(repository.listCommitMessages("HEAD", option, 1)).rejects.toThrow();
  await expect(
    repository.getSnapshot({ commit: option }).search({ text: "1", isWholeWord: false, maxHitCount: 1 }),
  ).rejects.toThrow();
  expect(existsSync(join(dir, "written"))).toBe(false);
});
