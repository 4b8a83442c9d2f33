import { expect, test } from "vitest";
import { listUnreadFiles } from "#/lib/domain/desired-state/unread-files.ts";
import { isCertainDuplicate } from "#/lib/domain/findings/duplicates.ts";
import { createFileLocation } from "#/lib/domain/findings/finding.ts";
import { toPublicFile } from "#/lib/domain/report/public-scope.ts";
import { loadFiles } from "#/lib/engine/brief/load-files.ts";
import { validateCitations } from "#/lib/engine/panel/grounding.ts";
import { createDiffFixture, listChangedLines } from "#/test/domain/diff/changes.ts";
import { buildLfsPointer, buildNpmLock, encodeUtf16 } from "#/test/support/file-formats.ts";
import { loadBrief } from "./load-brief.ts";

const LOCK_FILE_TEXT = buildNpmLock({ left: { version: "1.0.0" } });

test("LFS pointers, submodules, large data and unparsable lock files are unread", async () => {
  const largeJson = `[\n${'"0123456789",\n'.repeat(20_000)}0]\n`;
  const { base, runGit, repository, writeFiles } = await createDiffFixture({
    "old.bin": buildLfsPointer("a"),
  });
  writeFiles({
    "old.bin": null,
    "moved.dll": buildLfsPointer("a"),
    "crlf.psd": buildLfsPointer("b").replaceAll("\n", "\r\n"),
    "lfs.md": `A pointer:\n${buildLfsPointer("c")}`,
    "snapshot.json": largeJson,
    "package.json": largeJson,
    "Cargo.lock": "<<<<<<< HEAD\n",
    "package-lock.json": LOCK_FILE_TEXT,
  });
  runGit("add", "--all");
  runGit("update-index", "--add", "--cacheinfo", `160000,${base},library`);

  const { readableFiles, unreadFiles } = await loadFiles(repository, { base, target: "index" }, []);
  expect(readableFiles.map(({ path }) => path)).toEqual(["lfs.md", "package.json", "package-lock.json"]);
  expect(Object.fromEntries(unreadFiles.map(({ file, reason }) => [file.path, reason]))).toEqual({
    "Cargo.lock": "lock_file_invalid",
    "crlf.psd": "lfs_pointer",
    library: "submodule",
    "moved.dll": "lfs_pointer",
    "snapshot.json": "large_data",
  });
});

test.each([
  ["a byte order mark", (text: string) => `\uFEFF${text}`],
  ["UTF-16", encodeUtf16],
])("a lock file in the working tree is summarized when it is saved with %s", async (_, encodeText) => {
  const { base, repository, writeFiles } = await createDiffFixture({ "package-lock.json": LOCK_FILE_TEXT });
  writeFiles({ "package-lock.json": encodeText(buildNpmLock({ left: { version: "2.0.0" } })) });
  const { readableFiles } = await loadFiles(repository, { base, target: "worktree" }, []);
  expect(listChangedLines(readableFiles)).toContain("+bumped node_modules/left 1.0.0 -> 2.0.0");
});

test.each([
  ["Gemfile.lock", "unsupported format", "GEM\n"],
  ["package-lock.json", "parse error", "{\n"],
  ["go.sum", "too large to summarize", `${"module".repeat(140_000)} v1.0.0 h1:a=\n`],
])("an unread %s is listed with the cause: %s", async (path, reasonDetail, text) => {
  const { files } = (await loadBrief({ headFiles: { [path]: text } })).brief.scope;
  expect(listUnreadFiles(files)).toEqual([`\`${path}\`: lock file, ${reasonDetail}`]);
  expect(files.map(toPublicFile)).toMatchObject([
    { reason: "lock file", reasonCode: "lock_file", reasonDetail },
  ]);
});

test("a moved lock file lists its packages as added", async () => {
  const { brief } = await loadBrief({
    baseFiles: { "fixtures/package-lock.json": LOCK_FILE_TEXT },
    headFiles: { "fixtures/package-lock.json": null, "package-lock.json": LOCK_FILE_TEXT },
  });
  expect(brief.parts.join()).toContain("|added node_modules/left 1.0.0");
});

test("a secret in a lock file is masked in the summary and reported at its line in the file", async () => {
  const password = ["q7Zr", "81xKp", "T4vw"].join("");
  const tarballUrl = `https://build:${password}@npm.internal.test/left.tgz`;
  const { brief, maskedRepository } = await loadBrief({
    headFiles: { "package-lock.json": buildNpmLock({ left: { version: "1.0.0", resolved: tarballUrl } }) },
  });
  expect(brief.parts.join()).toContain("@npm.internal.test/left.tgz");
  expect(JSON.stringify(brief)).not.toContain(password);
  expect(brief.evidence).toMatchObject([{ location: { path: "package-lock.json", start: 6 } }]);

  const citation = { path: "package-lock.json", side: "head", line: 2, quote: "added node_modules/left" };
  expect(await validateCitations(maskedRepository, 1, [citation])).toEqual([]);
});

test("findings about two packages of one lock file are not duplicates", () => {
  const buildClaim = (name: string) => ({
    location: createFileLocation("yarn.lock"),
    category: "security_vulnerability",
    title: "A package comes from another host",
    claim: `The tarball of ${name} is downloaded from an unknown host.`,
  });
  expect(isCertainDuplicate(buildClaim("left"), buildClaim("right"))).toBe(false);
  expect(isCertainDuplicate(buildClaim("left"), buildClaim("left"))).toBe(true);
});
