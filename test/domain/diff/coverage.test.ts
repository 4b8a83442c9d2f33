import { chmodSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeCoverage, isSameChange, listUncoveredChanges } from "#/lib/domain/diff/coverage.ts";
import { findRevertedHunks } from "#/lib/domain/diff/reverted-hunks.ts";
import { createCommitHistory } from "#/test/support/commit-history.ts";
import { buildNumberedLines, createDiffFixture, listChangedLines } from "./changes.ts";

/**
 * Records the change from `baseFiles` to `headFiles` as reviewed, and returns helpers that push again and compute the
 * unread diff. `moveBase` and `dir` need the working tree of `createDiffFixture`.
 */
async function createReviewedChange(baseFiles, headFiles, createFixture = createCommitHistory) {
  const fixture = await createFixture(baseFiles);
  const head = fixture.commitFiles(headFiles);
  const coverage = JSON.parse(JSON.stringify(computeCoverage(await fixture.diffCommits(fixture.base, head))));
  let base = fixture.base;

  async function pushFiles(changedFiles = {}) {
    const nextHead = fixture.commitFiles(changedFiles);
    const currentDiff = await fixture.diffCommits(base, nextHead);
    return {
      isSame: isSameChange(coverage, computeCoverage(currentDiff)),
      unreadChanges: listUncoveredChanges(currentDiff, coverage),
      revertedChanges: findRevertedHunks(await fixture.diffCommits(head, nextHead), coverage, currentDiff),
    };
  }
  function moveBase(changedFiles, strategy = "rebase") {
    fixture.runGit("checkout", "--detach", base);
    base = fixture.commitFiles(changedFiles, "Move the base");
    fixture.runGit("checkout", "main");
    fixture.runGit(strategy, base);
  }
  return { dir: fixture.dir, coverage, pushFiles, moveBase };
}

const UNCHANGED_RESULT = { isSame: true, unreadChanges: [], revertedChanges: [] };
const buildGuardedFile = (lineNumber, edits) =>
  buildNumberedLines(40, { [lineNumber]: `guard\nline ${lineNumber}`, ...edits });

test.each(["rebase", "merge"])(
  "a clean %s leaves nothing unread, even next to the base's edits",
  async (strategy) => {
    // Each side edits only even lines, so their edits are at least one unchanged line apart.
    const editArbitrary = fc.tuple(fc.constantFrom("author", "base", "none"), fc.integer({ min: 0, max: 3 }));
    const editPlans = await fc.sample(fc.array(editArbitrary, { minLength: 15, maxLength: 15 }), {
      seed: 4,
      numRuns: 80,
    });
    const buildFileVersions = (editorName) =>
      Object.fromEntries(
        editPlans.map((editPlan, fileIndex) => {
          const edits = editPlan.flatMap(([editor, lineCount], index) =>
            editor === editorName
              ? [[index * 2 + 2, Array(lineCount).fill(`${editorName} ${index}`).join("\n") || null]]
              : [],
          );
          return [`f${fileIndex}`, buildNumberedLines(31, Object.fromEntries(edits))];
        }),
      );

    const { pushFiles, moveBase } = await createReviewedChange(
      buildFileVersions("original"),
      buildFileVersions("author"),
      createDiffFixture,
    );
    moveBase(buildFileVersions("base"), strategy);
    expect(await pushFiles()).toEqual(UNCHANGED_RESULT);
  },
);

test("coverage contains no source code", async () => {
  const { coverage } = await createReviewedChange({ a: buildNumberedLines(40) }, { a: buildGuardedFile(10) });
  expect(coverage.files).toHaveLength(1);
  expect(JSON.stringify(coverage)).not.toMatch(/guard|line/);
});

test("only the new hunk is unread", async () => {
  const { pushFiles } = await createReviewedChange(
    { a: buildNumberedLines(40), b: "1\n" },
    { a: buildGuardedFile(30), b: "2\n" },
  );
  const { isSame, unreadChanges } = await pushFiles({ a: buildGuardedFile(30, { 5: "new\nnewer" }) });
  expect([isSame, listChangedLines(unreadChanges)]).toEqual([false, ["-line 5", "+new", "+newer"]]);
});

test.each([
  ["re-indented", buildNumberedLines(40, { 10: " guard\nline 10" })],
  ["converted to CRLF", buildNumberedLines(40, { 10: "guard\r\nline 10" })],
  ["moved", buildGuardedFile(30)],
  ["duplicated", buildGuardedFile(10, { 30: "guard\nline 30" })],
])("a block that is %s is unread", async (_, text) => {
  const { pushFiles } = await createReviewedChange(
    { a: buildNumberedLines(40) },
    { a: buildGuardedFile(10) },
  );
  const { isSame, unreadChanges } = await pushFiles({ a: text });
  expect([isSame, listChangedLines(unreadChanges)]).toEqual([false, [expect.stringContaining("guard")]]);
});

test("identical code at different locations is distinguished", async () => {
  const buildDuplicateBlocks = (firstBody, secondBody, firstLine = "line 1") =>
    buildNumberedLines(40, { 1: firstLine, 10: `{\n${firstBody}}`, 30: `{\n${secondBody}}` });
  const { pushFiles, moveBase } = await createReviewedChange(
    { a: buildDuplicateBlocks("", "") },
    { a: buildDuplicateBlocks("guard\n", "") },
    createDiffFixture,
  );
  expect(
    listChangedLines((await pushFiles({ a: buildDuplicateBlocks("", "guard\n") })).unreadChanges),
  ).toEqual(["+guard"]);
  moveBase({ a: buildDuplicateBlocks("", "", "top") });
  expect(
    listChangedLines(
      (await pushFiles({ a: buildDuplicateBlocks("guard\n", "guard\n", "top") })).unreadChanges,
    ),
  ).toEqual(["+guard"]);
});

test("a change in bytes that decode to the same text is unread", async () => {
  const { pushFiles } = await createReviewedChange({ a: "1\n" }, { a: Buffer.of(0xe9, 0x0a) });
  expect((await pushFiles({ a: Buffer.of(0xe8, 0x0a) })).unreadChanges).toHaveLength(1);
});

test("a new mode or name is unread, without the hunks that were read", async () => {
  const { dir, pushFiles } = await createReviewedChange(
    { a: buildNumberedLines(40) },
    { a: buildGuardedFile(10) },
    createDiffFixture,
  );
  chmodSync(join(dir, "a"), 0o755);
  expect(await pushFiles()).toMatchObject({
    isSame: false,
    unreadChanges: [{ newMode: "100755", hunks: [] }],
  });
  expect(await pushFiles({ a: null, b: buildGuardedFile(10) })).toMatchObject({
    isSame: false,
    unreadChanges: [{ path: "b", hunks: [] }],
  });
});

test.each([
  ["an added guard", { a: buildGuardedFile(10) }, { a: buildNumberedLines(40) }, ["-guard"]],
  ["a removal", { a: buildNumberedLines(40, { 10: null }) }, { a: buildNumberedLines(40) }, ["+line 10"]],
  [
    "one of two edits",
    { a: buildGuardedFile(10, { 13: "kept" }) },
    { a: buildNumberedLines(40, { 13: "kept" }) },
    ["-guard"],
  ],
  ["an added file", { c: "test\n" }, { c: null }, ["-test"]],
  ["a deleted file", { b: null }, { b: "b\n" }, ["+b"]],
  ["a rename", { b: null, c: "b\n" }, { b: "b\n", c: null }, []],
])("reverting %s is shown", async (_, change, revertingChange, expectedLines) => {
  const { pushFiles } = await createReviewedChange({ a: buildNumberedLines(40), b: "b\n" }, change);
  const { isSame, unreadChanges, revertedChanges } = await pushFiles(revertingChange);
  expect([isSame, unreadChanges, revertedChanges.length, listChangedLines(revertedChanges)]).toEqual([
    false,
    [],
    1,
    expectedLines,
  ]);
});

test("lines in an unread hunk are not shown twice", async () => {
  const { pushFiles } = await createReviewedChange(
    { a: buildNumberedLines(40) },
    { a: buildGuardedFile(10) },
  );
  const { unreadChanges, revertedChanges } = await pushFiles({ a: buildNumberedLines(40, { 11: "new" }) });
  expect([listChangedLines(unreadChanges), revertedChanges]).toEqual([["-line 11", "+new"], []]);
});

test("the base's edits are never attributed to the author", async () => {
  const { pushFiles, moveBase } = await createReviewedChange(
    { a: buildNumberedLines(40), b: buildNumberedLines(40) },
    { a: buildGuardedFile(10), b: buildGuardedFile(10) },
    createDiffFixture,
  );
  moveBase({ a: buildNumberedLines(40, { 12: "base" }), b: buildGuardedFile(10, { 12: "base" }) });
  expect(
    listChangedLines((await pushFiles({ a: buildNumberedLines(40, { 12: "base" }) })).revertedChanges),
  ).toEqual(["-guard"]);
});
