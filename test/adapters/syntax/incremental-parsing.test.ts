import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseOutline } from "#/lib/adapters/syntax/outline.ts";
import { readTrees } from "#/lib/adapters/syntax/worker/parser.ts";
import { computeTextEdits } from "#/lib/adapters/syntax/worker/text-edits.ts";
import { buildOutlineFromTree } from "#/lib/adapters/syntax/worker/tree-outline.ts";

const SAMPLE_STATEMENTS = [
  "",
  "// é 😀",
  "log(1);",
  "log(1, 2);\r",
  "const rate = 2;",
  "function add(a) {\n  return a;\n}",
  "function add(a, b) {\n  return a;\n}",
  "class Cart {\n  total() {\n    return add(1);\n  }\n}",
  "const text = `\nlog(1);\n`;",
  "/*\nlog(1);\n*/",
];
const sourceTextArbitrary = fc
  .array(fc.constantFrom(...SAMPLE_STATEMENTS), { maxLength: 12 })
  .map((lines) => lines.join("\n"));

test("the computed edits transform the old text into the new text", async () => {
  await fc.assert(
    fc.property(sourceTextArbitrary, sourceTextArbitrary, (oldText, newText) => {
      const editedText = computeTextEdits(oldText, newText).reduce(
        (text, { startIndex, oldEndIndex, newEndIndex }) =>
          text.slice(0, startIndex) + newText.slice(startIndex, newEndIndex) + text.slice(oldEndIndex),
        oldText,
      );
      expect(editedText).toBe(newText);
    }),
    { seed: 1 },
  );
});

test("each edit covers only its changed lines, even next to a moved line", () => {
  const edits = computeTextEdits("moved\na\nb\n}\nc\n}\nd\n", "a\nb\n}\nC\n}\nd\nmoved\n");
  expect(
    edits.map((edit) => [edit.startPosition.row, edit.oldEndPosition.row, edit.newEndPosition.row]),
  ).toEqual([
    [0, 1, 0],
    [3, 4, 4],
    [6, 6, 7],
  ]);
});

test("a version that is parsed incrementally has the outline of a full parse", async () => {
  const parseLastVersion = async (...versions) =>
    (
      await readTrees("typescript", versions, 60_000, (root, text) =>
        buildOutlineFromTree(root, text, { hasCalls: true }),
      )
    ).at(-1);
  await fc.assert(
    fc.asyncProperty(sourceTextArbitrary, sourceTextArbitrary, async (oldText, newText) => {
      expect(await parseLastVersion(oldText, newText)).toEqual(await parseLastVersion(newText));
    }),
    { seed: 1 },
  );
});

test("parseOutline caches the definitions of baseText, and still parses it fully when calls are needed", async () => {
  const [text, baseText] = ["function pay(a, b) {}\n", "log();\nfunction pay(a) {}\n"];
  const outline = await parseOutline("pay.ts", text, { baseText });

  expect(outline.definitions).toMatchObject([{ start: 1, arity: { max: 2 } }]);
  expect(await parseOutline("pay.ts", baseText, { needsCalls: false })).toMatchObject({
    definitions: [{ start: 2, arity: { max: 1 } }],
    calls: [],
  });
  expect((await parseOutline("pay.ts", baseText)).calls).toMatchObject([{ name: "log" }]);
});
