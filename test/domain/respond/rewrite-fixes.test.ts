import { expect, test } from "vitest";
import { applySplices, computeSplices } from "#/lib/domain/diff/splice.ts";
import { rewriteFixes } from "#/lib/domain/respond/rewrite-fixes.ts";

const FILE_PATH = "letters.txt";

/** Each letter is one line of the file. Each version is committed on top of the previous version. */
const FILE_VERSIONS = ["abcdefg", "a12bcXefg", "a12b3cXefY", "Z2b3cXefY"];
const FIX_COMMITS = FILE_VERSIONS.slice(1).map((version, index) => ({
  message: "Fix",
  patches: [
    {
      path: FILE_PATH,
      kind: "edit" as const,
      splices: computeSplices([...FILE_VERSIONS[index]], [...version]),
    },
  ],
}));

function applyEdits(...edits: [commit: number, line: number, letters: string][]) {
  const rewrites = edits.map(([commitIndex, lineNumber, letters]) => ({
    commit: commitIndex,
    path: FILE_PATH,
    line: lineNumber,
    lines: [...letters],
  }));
  const rewriteResult = rewriteFixes(FIX_COMMITS, rewrites);
  if ("error" in rewriteResult) return rewriteResult.error;
  const baseContent = Buffer.from([...FILE_VERSIONS[0], ""].join("\n"));
  return String(
    rewriteResult.commits.reduce((text, { patches }) => applySplices(text, patches[0].splices), baseContent),
  ).replaceAll("\n", "");
}

test("later commits still change their own lines when an edit changes the line count", () => {
  expect(applyEdits()).toBe("Z2b3cXefY");
  expect(applyEdits([0, 4, "PQR"])).toBe("Z2b3cPQRefY");
  expect(applyEdits([0, 4, ""])).toBe("Z2b3cefY");
  expect(applyEdits([0, 4, "PQ"], [1, 9, "ST"], [1, 5, ""], [2, 1, "U"])).toBe("U2bcPQefST");
});

test("an edit is rejected if a later commit would undo it or if it changes nothing", () => {
  expect(applyEdits([0, 2, "P"])).toContain("A later commit changes letters.txt:2 again");
  expect(applyEdits([0, 3, "P"])).toContain("no change at letters.txt:3");
});
