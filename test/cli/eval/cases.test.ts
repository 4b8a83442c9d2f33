import { join } from "node:path";
import { expect, test } from "vitest";
import { checkSyntax } from "#/lib/adapters/syntax/check-syntax.ts";
import { parseCases, readCases } from "#/lib/cli/eval/read-cases.ts";

const CASE_YAML = `title: Halve it
files:
  a.py: |
    def half(n):
        return n
  gone.py: ""
changes:
  a.py:
    - { old: return n, new: "return n / 3 # $&" }
  gone.py: { delete: true }
expect:
  - It divides by three.
`;

test("the bundled cases load, a third are clean, and no change breaks a file's syntax", async () => {
  const cases = await readCases([join(import.meta.dirname, "../../../lib/cli/eval/cases")]);
  expect([cases.length, cases.filter(({ defects }) => defects.length === 0).length]).toEqual([21, 7]);
  for (const { name, after: headFiles } of cases) {
    for (const [path, text] of Object.entries(headFiles))
      expect(await checkSyntax(path, text), `${name} ${path}`).not.toBe("invalid");
  }
});

test("a case with a byte order mark and CRLF line endings parses identically", () => {
  const expected = {
    name: "halve",
    after: { "a.py": "def half(n):\n    return n / 3 # $&\n" },
    defects: ["It divides by three."],
  };
  for (const yamlText of [CASE_YAML, `\uFEFF${CASE_YAML.replaceAll("\n", "\r\n")}`]) {
    const [{ name, after: headFiles, defects }] = parseCases("cases/halve.yml", yamlText);
    expect({ name, after: headFiles, defects }).toEqual(expected);
  }
});

test.each([
  ["expect:", "expected:", "expect: must list the defects to find, or be []"],
  ["  - It divides by three.\n", "", "line 11: expect: must list"],
  [
    "old: return n",
    "old: n",
    "line 9: changes > a.py > 0 > old: must occur once in the file, and occurs 3 times",
  ],
  ["  gone.py: {", "  other.py: {", "line 10: changes > other.py: must be a key of files"],
  ["{ delete: true }", "", "must be the file's new text"],
  ['  gone.py: ""', '  ../gone.py: ""', "must be a path relative to the repository root"],
  ["expect:", "---\nexpect:", "a second case starts here"],
])("a case is rejected if %j is replaced by %j", (oldText, newText, expectedMessage) => {
  expect(() => parseCases("halve.yml", CASE_YAML.replace(oldText, newText))).toThrow(expectedMessage);
});
