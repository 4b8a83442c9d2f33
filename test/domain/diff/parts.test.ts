import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitIntoParts } from "#/lib/domain/diff/parts.ts";
import { renderFile } from "#/lib/domain/diff/render.ts";
import { buildNumberedLines, computeTestDiff, generateEdgeCaseChange } from "./changes.ts";

function listDiffLines(files) {
  const lines = [];
  for (const { path, hunks } of files) {
    for (const { kind, oldNumber, newNumber, text, isContinuation, hasNoFinalNewline } of hunks.flatMap(
      (hunk) => hunk.lines,
    )) {
      const linePrefix = isContinuation ? lines.pop() : `${path} ${kind} ${oldNumber} ${newNumber} `;
      lines.push(linePrefix + text + (hasNoFinalNewline ? " (end)" : ""));
    }
  }
  return lines;
}

test("parts fit the size limit and omit no line", async () => {
  const { files } = await generateEdgeCaseChange(2, 40);
  await fc.assert(
    fc.property(
      fc.subarray(files),
      fc.oneof(fc.integer({ min: 150, max: 500 }), fc.integer({ min: 500, max: 9000 })),
      (selectedFiles, maxChars) => {
        const parts = splitIntoParts(selectedFiles, maxChars);
        expect(listDiffLines(parts.flat())).toEqual(listDiffLines(selectedFiles));
        for (const part of parts)
          expect(part.map(renderFile).join("\n\n").length).toBeLessThanOrEqual(maxChars);
      },
    ),
    { seed: 2, numRuns: 60 },
  );
});

test("parts are balanced, and adjacent files stay together", async () => {
  const paths = ["a/1", "a/2", "a/3", "b/1", "b/2", "b/3"];
  const files = await computeTestDiff(
    {},
    Object.fromEntries(paths.map((path) => [path, buildNumberedLines(20)])),
  );
  const parts = splitIntoParts(files.toReversed(), renderFile(files[0]).length * 5.5);
  expect(parts.map((part) => part.map((file) => file.path))).toEqual([paths.slice(0, 3), paths.slice(3)]);
});

test("each slice of a split hunk has its own line range", async () => {
  const splitHunks = splitIntoParts(await computeTestDiff({}, { a: buildNumberedLines(100) }), 400).flatMap(
    ([file]) => file.hunks,
  );
  expect(splitHunks.length).toBeGreaterThan(1);
  for (const { newStart, newLineCount, lines } of splitHunks)
    expect([newStart, newLineCount]).toEqual([lines[0].newNumber, lines.length]);
});

test("a file with no hunks is kept, and an empty file list yields no parts", async () => {
  const files = await computeTestDiff({}, { empty: "" });
  expect(splitIntoParts(files, 1)).toEqual([files]);
  expect(splitIntoParts([], 100)).toEqual([]);
});
