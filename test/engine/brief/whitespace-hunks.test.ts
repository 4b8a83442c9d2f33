import { expect, test } from "vitest";
import { isWhitespaceOnlyHunk } from "#/lib/domain/diff/whitespace.ts";
import { createCodeTools } from "#/lib/engine/agent/tools.ts";
import { loadBrief } from "./load-brief.ts";

const CALL_STATEMENT = `send(${"argument, ".repeat(9)}last);`;

test.each([
  ["a.ts", CALL_STATEMENT, `\t  ${CALL_STATEMENT} `, true],
  ["a.go", `x  = ${CALL_STATEMENT}`, `x    = ${CALL_STATEMENT}`, true],
  ["a.go", `"a b" ${CALL_STATEMENT}`, `"a  b" ${CALL_STATEMENT}`, false],
  ["a.ts", `/a b/; ${CALL_STATEMENT}`, `/a  b/; ${CALL_STATEMENT}`, false],
  ["a.ts", `return ${CALL_STATEMENT}`, `return\n${CALL_STATEMENT}`, false],
  ["a.ts", CALL_STATEMENT, `${CALL_STATEMENT}\r`, false],
  ["a.ts", CALL_STATEMENT, `\u00A0${CALL_STATEMENT}`, false],
  ["a.ts", `a();\n${CALL_STATEMENT}`, `${CALL_STATEMENT}\na();`, false],
  ["a.c", `${CALL_STATEMENT} \\`, `${CALL_STATEMENT} \\ `, false],
  ...["a.py", "a.yml", "Makefile", "a.md", "a.sh", "a.html", "a.rb"].map((path) => [
    path,
    CALL_STATEMENT,
    `  ${CALL_STATEMENT}`,
    false,
  ]),
])("isWhitespaceOnlyHunk classifies hunk %# in %s", (path, oldText, newText, expected) => {
  const lines = [
    ...oldText.split("\n").map((text) => ({ kind: "removed", text })),
    ...newText.split("\n").map((text) => ({ kind: "added", text })),
  ];
  expect(isWhitespaceOnlyHunk(path, { lines })).toBe(expected);
});

test("a reindented hunk shows only its new lines, unless it is in a literal or its file does not parse", async () => {
  const padding = "\n".repeat(9);
  const wrappersByPath = {
    "code.ts": ["function run() {", "}"],
    "broken.ts": ["function run( {{", ""],
    "literal.ts": ["const text = `", "`;"],
    "literal.go": ["package a\nvar text = `", "`"],
    "literal.rs": ['const TEXT: &str = "', '";'],
    "literal.java": ['class A { String text = """', '"""; }'],
    "literal.cs": ['class A { string text = @"', '"; }'],
    "literal.cc": ['auto text = R"(', ')";'],
  };
  const buildFiles = (line: string) =>
    Object.fromEntries(
      Object.entries(wrappersByPath).map(([path, [prefix, suffix]]) => [
        path,
        `${prefix}${padding}${line}${padding}${suffix}\n`,
      ]),
    );
  const { brief, maskedRepository } = await loadBrief({
    baseFiles: buildFiles(CALL_STATEMENT),
    headFiles: buildFiles(`  ${CALL_STATEMENT}`),
  });
  const fileDiffs = brief.parts[0].split("# Related code")[0].split(/^=== /m).slice(1);

  expect(fileDiffs.filter((diff) => diff.includes(`|  ${CALL_STATEMENT}`))).toHaveLength(8);
  expect(fileDiffs.filter((diff) => !diff.includes("-old "))).toEqual([
    expect.stringMatching(/^"code.ts".*\n@@ only whitespace changed/),
  ]);
  expect(brief.scope.hunks).toBe(8);
  const readDiffTool = createCodeTools(maskedRepository).find(({ name }) => name === "read_diff");
  expect(await readDiffTool.run({ path: "code.ts" })).toContain(`-old 10|${CALL_STATEMENT}`);
});
