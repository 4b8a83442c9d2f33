import { expect, test } from "vitest";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { BareRepository } from "./bare-repository.ts";

const AUTHOR_SIGNATURE = { name: "Author", email: "author@example.com", timeMs: 1_800_000_000_000 };

test("git accepts the objects that the fake writes, and reads the same files and history from them", () => {
  const git = new BareRepository(createTemporaryDirectory(), "main");
  const initialFiles = {
    "a/b": "1",
    "a.txt": "2",
    a0: "3",
    "é/ü": "4",
    "empty/x/y": "5",
    file: "6",
    "d/e": "7",
  };
  const firstCommit = git.createCommit(undefined, initialFiles, "Start", AUTHOR_SIGNATURE);
  const changedFiles = {
    "empty/x/y": null,
    "a.txt/absent": null,
    "file/child": { content: "8", mode: "100755" },
    d: "9",
    module: { content: firstCommit, mode: "160000" },
  };
  const secondCommit = git.createCommit(firstCommit, changedFiles, "Change\n\nBody", AUTHOR_SIGNATURE);
  git.setRef("refs/heads/main", secondCommit);

  expect(git.runGit(["fsck", "--strict", "--no-dangling"])).toBe("");
  const paths = ["a.txt", "a", "a/b", "a0", "d", "file", "file/child", "module", "é", "é/ü"];
  expect(git.runGit(["ls-tree", "-r", "-t", secondCommit]).split("\n")).toEqual(
    paths
      .map((path) => git.findEntry(secondCommit, path))
      .map(({ mode, type, sha, path }) => `${mode} ${type} ${sha}\t${path}`),
  );
  expect(git.findObject(`${secondCommit}:file/child`).content.toString()).toBe("8");
  expect(git.listCommitsBetween(firstCommit, secondCommit)).toEqual([git.getCommit(secondCommit)]);

  git.runGit(["repack", "-a", "-d", "--quiet"]);
  const packedRepository = new BareRepository(git.dir, "main");
  expect(packedRepository.findLinearHistory(secondCommit)).toBeUndefined();
  expect(packedRepository.listHistory(secondCommit)).toEqual(git.listHistory(secondCommit));
  expect(packedRepository.listEntries(secondCommit)).toEqual(git.listEntries(secondCommit));
});
