import { expect, test } from "vitest";
import { toRawFinding } from "#/lib/engine/panel/grounding.ts";

const FILE_LINES = [
  "open();",
  "save();",
  "}",
  "save();",
  ...Array(10).fill("step();"),
  "save();",
  "}",
  "close();",
];
const FAKE_REPOSITORY = { change: [], head: { readFile: async () => FILE_LINES.join("\n") } };
const EMPTY_SCOPE = { guidelines: [], skills: [], files: [] };

test.each([
  ["keeps its line if line_text matches", "save();", 2, 2, "fixed();"],
  ["moves to the file's only match, without its suggestion", "close();", 1, 17, null],
  ["moves to the only nearby match, without its suggestion", "save();", 12, 15, null],
  ["has no line if two matches are nearby", "save();", 3, 0, "fixed();"],
  ["has no line if no match is nearby", "save();", 11, 0, "fixed();"],
  ["has no line if the nearby match is only a bracket", "}", 15, 0, "fixed();"],
])("a finding %s", async (_, lineText, line, expectedLine, expectedSuggestion) => {
  const location = { path: "a.ts", side: "head", start_line: line, end_line: line, line_text: lineText };

  expect(
    await toRawFinding(FAKE_REPOSITORY, EMPTY_SCOPE, { ...location, suggestion: "fixed();" }, "robustness"),
  ).toMatchObject({
    location: { start: expectedLine, end: expectedLine },
    suggestion: expectedSuggestion,
  });
});
