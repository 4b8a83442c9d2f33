import { describe, expect, test } from "vitest";
import { createPathMatcher, matchesBranch } from "#/lib/domain/policy/globs.ts";
import { createGrader } from "#/lib/domain/policy/severity-rules.ts";

test.each([
  [["*.md"], ["a.md", "docs/.hidden/a.md"], ["a.mdx"]],
  [["dist/"], ["dist/a.js", "web/dist/deep/a.js"], ["distant/a.js"]],
  [
    ["/dist", "./out"],
    ["dist/a.js", "out/a.js"],
    ["web/dist/a.js", "web/out/a.js"],
  ],
  [["src/*.{ts,js}"], ["src/a.ts", "src/a.js"], ["src/deep/a.ts", "web/src/a.ts"]],
  [["docs", "!docs/api"], ["docs/a.md"], ["docs/api/a.md"]],
  [["app/(admin)/**"], ["app/(admin)/page.tsx"], ["app/admin/page.tsx"]],
  [["app/[id]"], ["app/[id]/page.tsx"], ["app/page.tsx"]],
  [["c++/**"], ["c++/a.h"], ["cc/a.h"]],
  [["app/[[...path]]/*.{ts,{j,t}sx}"], ["app/[[...path]]/a.jsx", "app/[[...path]]/a.ts"], ["app/p/a.ts"]],
  [["*.snap"], ["two\nlines/a\n.snap"], []],
  // The next two globs would cause catastrophic backtracking in a regular expression.
  [[`${"*_".repeat(40)}x`], [`${"_".repeat(4000)}x`], ["_".repeat(4000)]],
  [[`${"**/a/".repeat(40)}b`], [`${"a/".repeat(1000)}b`], [`${"a/".repeat(1000)}c`]],
  [[], [], ["a.ts"]],
])("globs match only the expected paths (%#)", (globs, matchingPaths, otherPaths) => {
  expect([...matchingPaths, ...otherPaths].filter(createPathMatcher(globs))).toEqual(matchingPaths);
});

test("branch globs match whole names, with exceptions", () => {
  const branches = ["main", "main/next", "old/main", "release/1", "release/current"];

  expect(
    branches.filter((branch) => matchesBranch(["main", "release/*", "!release/current"], branch)),
  ).toEqual(["main", "release/1"]);
});

describe("severity rules on a P1 logic error in src/cart.ts", () => {
  const finding = { category: "logic_error", path: "src/cart.ts", raisedBy: ["robustness"], severity: "P1" };

  test.each([
    [[{ set: "P2" }], "P2"],
    [[{ raise: "P0" }], "P0"],
    [[{ raise: "P2" }], "P1"],
    [[{ cap: "P2" }], "P2"],
    [[{ cap: "P0" }], "P1"],
    [[{ category: ["logic_error"], path: ["src"], reviewer: ["robustness"], ignore: true }], "ignored"],
    [[{ category: ["logic_error"], path: ["test"], ignore: true }], "P1"],
    [[{ category: ["code_style"], ignore: true }], "P1"],
    [[{ ignore: true }, { path: ["cart.ts"], set: "P0" }], "P0"],
  ])("%j yield the severity %s", (rules, expected) => {
    const { severity, isIgnored } = createGrader(rules)(finding);

    expect(isIgnored ? "ignored" : severity).toBe(expected);
  });

  test("ignoring one reviewer does not suppress the same finding from another reviewer", () => {
    const sharedFinding = { ...finding, raisedBy: ["robustness", "spec"] };

    expect(createGrader([{ reviewer: ["spec"], ignore: true }])(sharedFinding).isIgnored).toBe(false);
  });
});
