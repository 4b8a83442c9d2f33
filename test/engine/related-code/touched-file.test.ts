import { expect, test } from "vitest";
import { EMPTY_OUTLINE, parseOutline } from "#/lib/adapters/syntax/outline.ts";
import { buildOutlineFromText } from "#/lib/adapters/syntax/worker/text-outline.ts";
import { diffTexts } from "#/lib/domain/diff/diff-texts.ts";
import { openCodebase } from "#/lib/engine/related-code/codebase.ts";
import { loadTouchedFile } from "#/lib/engine/related-code/touched-file.ts";

const buildSource = (rate: number) => `impl Cart {\n    fn rate(&self) -> u32 {\n        ${rate}\n    }\n}\n`;

const PARSERS_BY_NAME = {
  tree: (text) => parseOutline("cart.rs", text),
  text: async (text) => buildOutlineFromText(text),
  none: async () => EMPTY_OUTLINE,
};

function createCodebase(text: string, parserName: keyof typeof PARSERS_BY_NAME) {
  const loadOutline = () => PARSERS_BY_NAME[parserName](text);
  const codebase = openCodebase({ readSmallFile: async () => text }, () => false);
  return { ...codebase, loadOutline, loadDefinitions: loadOutline };
}

test.for([
  { head: "tree", base: "tree", isCompared: true },
  { head: "text", base: "text", isCompared: true },
  { head: "text", base: "tree", isCompared: false },
  { head: "tree", base: "text", isCompared: false },
  { head: "none", base: "tree", isCompared: false },
] as const)(
  "a head outline from $head and a base outline from $base are compared: $isCompared",
  async ({ head: headParserName, base: baseParserName, isCompared }) => {
    const [oldText, newText] = [buildSource(19), buildSource(20)];
    const file = {
      path: "cart.rs",
      oldPath: "cart.rs",
      status: "modified",
      hunks: diffTexts(oldText, newText),
    };

    const touchedFile = await loadTouchedFile(
      file,
      createCodebase(newText, headParserName),
      createCodebase(oldText, baseParserName),
    );

    expect(touchedFile.base.definitions.some(({ name }) => name === "rate")).toBe(isCompared);
  },
);
