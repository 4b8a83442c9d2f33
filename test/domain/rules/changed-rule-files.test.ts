import { expect, test } from "vitest";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { listChangedRuleFiles } from "#/lib/domain/rules/changed-rule-files.ts";
import { markApplied } from "#/lib/domain/rules/guidance.ts";

const GUIDELINE_POLICY = {
  ...DEFAULT_POLICY,
  guideline_files: [...DEFAULT_POLICY.guideline_files, "!GEMINI.md", "standards/*.md"],
};
const IMPORTED_RULE_FILES = ["docs/imported.md", "package.json"].map((id) =>
  markApplied({ kind: "rule_file", id }),
);

test.each([
  ["web/claude.md", true],
  [".coderabbit.yaml", true],
  [".claude/skills/sql/SKILL.md", true],
  ["standards/sql.md", true],
  ["docs/imported.md", true],
  ["package.json", false],
  ["GEMINI.md", false],
  ["CONTRIBUTING.md", false],
  ["README.md", false],
])("%s is a rule file: %s", (path, expected) => {
  expect(listChangedRuleFiles([path], GUIDELINE_POLICY, IMPORTED_RULE_FILES)).toEqual(expected ? [path] : []);
});
