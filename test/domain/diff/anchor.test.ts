import { expect, test } from "vitest";
import { findCommentAnchor } from "#/lib/domain/diff/anchor.ts";
import { createRepository } from "#/test/support/git-repository.ts";
import { buildNumberedLines, computeTestDiff, generateEdgeCaseChange } from "./changes.ts";

test("findCommentAnchor anchors only a range within one hunk, at its own line numbers", async () => {
  const files = await computeTestDiff(
    { old: buildNumberedLines(40) },
    { old: null, new: buildNumberedLines(40, { 10: "x", 30: null }) },
  );
  const findTestAnchor = (side, start, end, path = "new") =>
    findCommentAnchor(files, { path, side, start, end });

  expect(findTestAnchor("head", 10, 10)).toEqual({ path: "new", side: "RIGHT", line: 10, startLine: null });
  expect(findTestAnchor("head", 7, 13)).toEqual({ path: "new", side: "RIGHT", line: 13, startLine: 7 });
  expect(findTestAnchor("base", 30, 30, "old")).toEqual({
    path: "new",
    side: "LEFT",
    line: 30,
    startLine: null,
  });
  for (const invalidRange of [
    ["head", 6, 7],
    ["head", 14, 14],
    ["head", 10, 30],
    ["head", 11, 10],
    ["base", 29, 29],
    ["head", 10, 10, "old"],
  ]) {
    expect(findTestAnchor(...invalidRange)).toBeNull();
  }
});

test("findCommentAnchor returns null for a file whose diff GitHub does not show", async () => {
  const files = await computeTestDiff(
    {},
    { "nul.js": "run(); // \0\n", "large.js": `${"x".repeat(600_000)}\n` },
  );
  expect(files.map(({ path }) => findCommentAnchor(files, { path, side: "head", start: 1, end: 1 }))).toEqual(
    [null, null],
  );
});

test("a range is anchored if and only if one hunk of git's diff contains it", async () => {
  const { textPairsByPath, oldFiles, newFiles, files } = await generateEdgeCaseChange(4, 120);
  const { commitFiles, runGit } = createRepository(oldFiles);
  commitFiles(newFiles);
  const mismatches = [];
  let anchoredCount = 0;
  for (const section of runGit("diff", "--no-renames", "HEAD~", "HEAD")
    .split(/^diff --git a\//m)
    .slice(1)) {
    const [path] = section.split(" ", 1);
    // For each side, the hunk that contains each line. Git prints no hunks for a file that it treats as binary.
    const hunkMapsBySide = { head: new Map(), base: new Map() };
    for (const hunk of section.split(/\n(?=@@ )/).slice(1)) {
      let [, oldNumber, newNumber] = /-(\d+)\S* \+(\d+)/.exec(hunk).map(Number);
      for (const [sign] of hunk.replace(/\n$/, "").split("\n").slice(1)) {
        if (sign === "-") hunkMapsBySide.base.set(oldNumber, hunk);
        if (sign === "-" || sign === " ") oldNumber++;
        if (sign === "+" || sign === " ") hunkMapsBySide.head.set(newNumber++, hunk);
      }
    }
    const lineCount = (textPairsByPath.get(path).oldText + textPairsByPath.get(path).newText).split(
      "\n",
    ).length;
    for (const [side, hunksByLineNumber] of Object.entries(hunkMapsBySide)) {
      for (let start = 0; start <= lineCount; start++) {
        for (const end of [start, start + 1, start + 9]) {
          const anchor = findCommentAnchor(files, { path, side, start, end });
          const isInOneHunk =
            hunksByLineNumber.has(start) && hunksByLineNumber.get(start) === hunksByLineNumber.get(end);
          if (anchor?.line !== (isInOneHunk ? end : undefined)) mismatches.push({ path, side, start, end });
          if (anchor) anchoredCount++;
        }
      }
    }
  }
  expect(mismatches).toEqual([]);
  expect(anchoredCount).toBeGreaterThan(200);
});
