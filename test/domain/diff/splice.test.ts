import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applySplices, computeSplices } from "#/lib/domain/diff/splice.ts";

const encodeLatin1 = (latin1Text: string) => Buffer.from(latin1Text, "latin1");
const BOM = "\xEF\xBB\xBF";

test.each([
  ["CRLF", "a\r\nb\r\n", { at: 2, remove: 1, insert: ["x", "y"] }, "a\r\nx\r\ny\r\n"],
  ["mixed line endings", "a\nb\r\nc\n", { at: 2, remove: 1, insert: ["x"] }, "a\nx\r\nc\n"],
  ["a byte order mark", `${BOM}a\n`, { at: 1, remove: 0, insert: ["x"] }, `${BOM}x\na\n`],
  ["a missing final newline, when adding", "a\r\nb", { at: 3, remove: 0, insert: ["x"] }, "a\r\nb\r\nx"],
  ["a missing final newline, when removing", "a\nb", { at: 2, remove: 1, insert: [] }, "a"],
  ["a trailing carriage return", "a\nb\r", { at: 1, remove: 1, insert: ["x"] }, "x\nb\r"],
  ["UTF-8", "", { at: 1, remove: 0, insert: ["é"] }, "\xC3\xA9\n"],
])("a splice keeps %s", (_, oldContent, splice, newContent) => {
  expect(applySplices(encodeLatin1(oldContent), [splice]).toString("latin1")).toBe(newContent);
});

test("splices transform any list of lines into any other", async () => {
  const lines = fc.array(fc.constantFrom("", "a", "b", "é"));
  const buildFileContent = (fileLines: string[]) =>
    Buffer.from(fileLines.map((lineText) => `${lineText}\n`).join(""));
  await fc.assert(
    fc.property(lines, lines, (oldContent, newContent) => {
      expect(applySplices(buildFileContent(oldContent), computeSplices(oldContent, newContent))).toEqual(
        buildFileContent(newContent),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("lines that are not spliced keep their bytes, for every encoding and line ending", async () => {
  const textArbitrary = fc.string({
    unit: fc.constantFrom("a", " ", "\r", "\0", "\xE9", "\xFF", "\xC3", BOM),
  });
  const lineArbitrary = fc.record({
    text: textArbitrary,
    end: fc.constantFrom("\n", "\r\n"),
    isReplaced: fc.boolean(),
  });
  await fc.assert(
    fc.property(
      fc.constantFrom("", BOM),
      fc.array(lineArbitrary),
      textArbitrary,
      (byteOrderMark, lines, lastLine) => {
        const originalLines = lines.map(({ text: lineText, end }, index) => `${index}:${lineText}${end}`);
        const splices = lines.flatMap(({ isReplaced }, index) =>
          isReplaced ? { at: index + 1, remove: 1, insert: ["new"] } : [],
        );
        const expectedLines = originalLines.map((originalLine, index) =>
          lines[index].isReplaced ? `new${/\r?\n$/.exec(originalLine)?.[0]}` : originalLine,
        );
        const buildFileContent = (fileLines: string[]) =>
          byteOrderMark + fileLines.join("") + (lastLine && `last:${lastLine}`);
        expect(applySplices(encodeLatin1(buildFileContent(originalLines)), splices).toString("latin1")).toBe(
          buildFileContent(expectedLines),
        );
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
