import { expect, test } from "vitest";
import { applyRuleSeverity, findBasis } from "#/lib/domain/rules/basis.ts";
import { selectCustomReviewers } from "#/lib/domain/rules/custom-reviewers.ts";
import { buildScope } from "#/lib/domain/rules/scope.ts";

const reviewScope = {
  files: [{ path: "web/moved.ts", oldPath: "src/moved.ts" }],
  guidelines: ["src/AGENTS.md", ".coderabbit.yaml"],
  skills: [],
  rules: [
    { kind: "rule", id: "sql", severity: "P2", scopes: [buildScope("", ["src"])] },
    { kind: "rule", id: "sql", severity: "P0", scopes: [buildScope("", ["src/db"])] },
    { kind: "rule", id: ".coderabbit.yaml#**", scopes: [buildScope("")] },
    { kind: "rule_file", id: "src/AGENTS.md", scopes: [buildScope("src")] },
  ],
};

test.each([
  ["Rule SQL", "src/a.ts", { kind: "rule", id: "sql", severity: "P2" }],
  ["sql", "src/db/a.ts", { kind: "rule", id: "sql", severity: "P0" }],
  ["sql", "web/moved.ts", { kind: "rule", id: "sql", severity: "P2" }],
  ["sql", "web/a.ts", undefined],
  ["invented", "src/a.ts", undefined],
  ["./src/AGENTS.md", "src/a.ts", { kind: "guideline", path: "src/AGENTS.md" }],
  ["src/AGENTS.md", "web/a.ts", undefined],
  [".coderabbit.yaml#**", "a.ts", { kind: "rule", id: ".coderabbit.yaml#**" }],
  [".coderabbit.yaml", "a.ts", { kind: "guideline", path: ".coderabbit.yaml" }],
])("%j, cited in %s, resolves to %j", (citedId, path, expected) => {
  expect(findBasis(reviewScope, citedId, path)).toEqual(expected);
});

test.each([
  ["code_style", "P2", ["P0"], "P0"],
  ["logic_error", "P1", ["P2"], "P2"],
  ["logic_error", "P1", ["P2", "P0"], "P0"],
  ["logic_error", "P1", ["P2", null], "P1"],
  ["logic_error", "P1", [null], "P1"],
  ["security_vulnerability", "P0", ["P2"], "P0"],
])(
  "a %s judged %s whose sources cite rules with the severities %j is graded %s",
  (category, severity, ruleSeverities, expected) => {
    const sources = ruleSeverities.map((ruleSeverity) => ({
      basis: ruleSeverity && { kind: "rule", id: "a", severity: ruleSeverity },
    }));
    const finding = applyRuleSeverity({ category, severity, sources, remarks: [] });
    expect(finding.severity).toBe(expected);
    expect(finding.remarks).toEqual(expected === severity ? [] : [`Rule a makes it ${expected}.`]);
  },
);

test("custom reviewers are selected by path, and entries with the same name are merged", () => {
  const reviewers = [
    { name: "Privacy", instructions: "One." },
    { name: "privacy", paths: ["*.ts"], instructions: "Two." },
    { name: "privacy", paths: ["*.go"], instructions: "Three." },
    { name: "migrations", paths: ["db"], instructions: "Four." },
  ];
  expect(selectCustomReviewers(reviewers, ["src/a.ts"])).toEqual([
    { role: "custom:privacy", instructions: "For every file:\nOne.\n\nFor *.ts:\nTwo." },
  ]);
});
