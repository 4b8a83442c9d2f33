import { expect, test } from "vitest";
import { computeChangedLineRanges } from "#/lib/domain/diff/changed-lines.ts";
import { mapLocation } from "#/lib/domain/diff/map-location.ts";
import { buildNumberedLines, computeTestDiff, generateEdgeCaseChange } from "./changes.ts";

const buildLocation = (path, start, end = start, side = "head") => ({ path, side, start, end });

test("an unchanged line keeps its text, and every line number stays within the file", async () => {
  const { textPairsByPath, files } = await generateEdgeCaseChange(3, 60);
  for (const [path, { oldText, newText }] of textPairsByPath) {
    const newLines = newText.split(/(?<=\n)/);
    for (const [index, text] of (oldText.match(/[^\n]*\n|[^\n]+/g) ?? []).entries()) {
      const { location, isTouched } = mapLocation(files, buildLocation(path, index + 1));
      if (!isTouched) expect(newLines[location.start - 1]).toBe(text);
      if (location.path === path)
        expect(1 <= location.start && location.start <= location.end && location.end <= newLines.length).toBe(
          true,
        );
    }
  }
});

test("mapLocation maps a location across a rename, shifted lines and rewritten lines", async () => {
  const edits = { 1: "new\nline 1", 10: "x\ny\nz", 20: null, 30: "line 30\ninserted", 40: null };
  const interdiff = await computeTestDiff(
    { a: buildNumberedLines(40) },
    { a: null, b: buildNumberedLines(40, edits) },
  );
  const mapRange = (...range) => mapLocation(interdiff, buildLocation("a", ...range));

  expect(mapRange(5, 6)).toEqual({
    location: buildLocation("b", 6, 7),
    isTouched: false,
    isFileDeleted: false,
  });
  expect(mapRange(10)).toEqual({
    location: buildLocation("b", 11, 13),
    isTouched: true,
    isFileDeleted: false,
  });
  expect(mapRange(19, 20)).toMatchObject({ location: buildLocation("b", 22), isTouched: true });
  expect(mapRange(20)).toMatchObject({ location: buildLocation("b", 23), isTouched: true });
  expect(mapRange(30, 31)).toMatchObject({ location: buildLocation("b", 32, 34), isTouched: true });
  expect(mapRange(31)).toMatchObject({ location: buildLocation("b", 34), isTouched: false });
  expect(mapRange(40)).toMatchObject({ location: buildLocation("b", 42), isTouched: true });
  expect(mapRange(5, 5, "base").location).toEqual(buildLocation("b", 5, 5, "base"));
});

test("mapLocation maps a location to code that moved to another file", async () => {
  const code = "const total = price * quantity;";
  const interdiff = await computeTestDiff(
    { a: buildNumberedLines(9, { 5: code }) },
    { a: buildNumberedLines(9, { 5: null }), b: `first\n  ${code}\n` },
  );
  expect(mapLocation(interdiff, buildLocation("a", 5))).toEqual({
    location: buildLocation("b", 2),
    isTouched: true,
    isFileDeleted: false,
  });
});

test("a location in a deleted file is unchanged and flagged with isFileDeleted", async () => {
  const interdiff = await computeTestDiff({ a: buildNumberedLines(9) }, { a: null });
  expect(mapLocation(interdiff, buildLocation("a", 5))).toEqual({
    location: buildLocation("a", 5),
    isTouched: true,
    isFileDeleted: true,
  });
});

test("changed lines are those that are added or adjacent to a removal", async () => {
  const interdiff = await computeTestDiff(
    { a: buildNumberedLines(30), b: "gone\n" },
    { a: buildNumberedLines(30, { 1: null, 10: "x\ny", 20: null, 22: "z", 30: null }), b: null },
  );
  const ranges = [
    [1, 1],
    [9, 10],
    [19, 21],
    [28, 28],
  ].map(([start, end]) => ({ start, end }));
  expect(computeChangedLineRanges(interdiff)).toEqual(new Map([["a", ranges]]));
});
