import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildNumberedLines, createDiffFixture } from "#/test/domain/diff/changes.ts";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";

describe.each([{ commit: "HEAD" }, "index", "worktree"])("a snapshot of %j", (snapshotTarget) => {
  test("contains only tracked regular files", async () => {
    const { dir, commitFiles, writeFiles, repository } = await createDiffFixture({
      "src/a.ts": "\uFEFFa\r\n",
      empty: "",
    });
    symlinkSync("src/a.ts", join(dir, "link"));
    commitFiles({});
    writeFiles({ untracked: "a" });
    const snapshot = repository.getSnapshot(snapshotTarget);

    expect(await snapshot.listFiles()).toEqual(["empty", "src/a.ts"]);
    expect(await Promise.all(["./src/a.ts", "empty"].map(snapshot.readFile))).toEqual(["a\r\n", ""]);
    for (const path of ["link", "untracked", "src", ".git/config", "../a", join(dir, "empty"), "", "a\0"]) {
      expect(await snapshot.readFile(path)).toBeNull();
    }
  });

  test("searches for literal text", async () => {
    const { repository } = await createDiffFixture({
      ".gitattributes": "*.ts binary\n",
      "a:\n.ts": "-e a.*\nname\nnames\n",
      "lib/b.ts": "name // \0\n",
      "logo.png": "\0\x01\x02 name",
      many: buildNumberedLines(20_000),
    });
    const searchSnapshot = (text, overrides) =>
      repository
        .getSnapshot(snapshotTarget)
        .search({ text, isWholeWord: false, maxHitCount: 9, ...overrides });

    expect(await searchSnapshot("-e a.*")).toEqual({
      hits: [{ path: "a:\n.ts", line: 1, text: "-e a.*" }],
      hasMore: false,
    });
    expect((await searchSnapshot("name", { isWholeWord: true })).hits).toMatchObject([
      { line: 2 },
      { path: "lib/b.ts" },
    ]);
    expect((await searchSnapshot("name", { searchPath: "lib" })).hits).toMatchObject([{ path: "lib/b.ts" }]);
    expect(await searchSnapshot("line", { maxHitCount: 2 })).toMatchObject({
      hits: [{ line: 1 }, { line: 2 }],
      hasMore: true,
    });
    for (const searchPath of ["..", "/", "*"])
      expect((await searchSnapshot("name", { searchPath })).hits).toEqual([]);
    await expect(searchSnapshot("name\nnames")).rejects.toThrow("one line");
  });

  test("lists history, newest first", async () => {
    const { base, commitFiles, repository } = await createDiffFixture({ a: "1" });
    const sha = commitFiles({ a: "2" }, "Change a\n\nBody");
    commitFiles({ b: "1" });
    expect(await repository.getSnapshot(snapshotTarget).listHistory("a", 5)).toEqual([
      { sha, date: "2026-01-01T00:00:00.000Z", author: "Author", subject: "Change a" },
      expect.objectContaining({ sha: base }),
    ]);
  });
});

test("the working tree is never read through a symlink", async () => {
  const { dir, writeFiles, repository } = await createDiffFixture({
    file: "inside\n",
    "directory/file": "inside\n",
  });
  const outsideDirectory = createTemporaryDirectory();
  writeFileSync(join(outsideDirectory, "file"), "outside\n");
  writeFiles({ file: null, directory: null });
  symlinkSync(join(outsideDirectory, "file"), join(dir, "file"));
  symlinkSync(outsideDirectory, join(dir, "directory"));
  const snapshot = repository.getSnapshot("worktree");

  expect(await Promise.all(["file", "directory/file"].map(snapshot.readFile))).toEqual([null, null]);
  expect(await snapshot.listFiles()).toEqual([]);
  expect((await snapshot.search({ text: "outside", isWholeWord: false, maxHitCount: 9 })).hits).toEqual([]);
  expect(JSON.stringify(await repository.readDiff("HEAD", "worktree"))).not.toContain("outside");
});
