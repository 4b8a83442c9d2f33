import { expect, test } from "vitest";
import { formatCsvRow } from "#/lib/domain/report/csv.ts";

test.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-1", "'-1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["＝1", "'＝1"],
  ["  =1", `"'  =1"`],
  ["\t=1", `"\t'=1"`],
  ["a\r\n=1", `"a\r\n'=1"`],
  ["a;=1", `"a;'=1"`],
  ['a;"=1"', `"a;'""=1"""`],
  ['a",=1', `"a"",=1"`],
  ["a = b - 1", `"a = b - 1"`],
  ["2026-01-02", "2026-01-02"],
])("the cell %j is written as %j", (cell, expected) => {
  expect(formatCsvRow([cell, null, 0])).toBe(`${expected},,0\r\n`);
});
