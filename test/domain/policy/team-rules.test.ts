import { expect, test } from "vitest";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { parsePolicy } from "#/lib/domain/policy/parse.ts";
import { describePolicy } from "#/lib/domain/report/policy-text.ts";

test("paths and severity are optional, and a single value is parsed as a one-element list", () => {
  const policyYaml = `rules:
  - { id: no-raw-sql, paths: src/**, instructions: Use the query builder., severity: p1 }
  - { id: logs, instructions: Log no tokens. }
custom_reviewers: { name: database migrations, instructions: Check locks. }`;
  expect(parsePolicy(policyYaml, "repository").values).toEqual({
    rules: [
      { id: "no-raw-sql", paths: ["src/**"], instructions: "Use the query builder.", severity: "P1" },
      { id: "logs", instructions: "Log no tokens." },
    ],
    custom_reviewers: [{ name: "database migrations", instructions: "Check locks." }],
  });
});

const elevenReviewers = Array.from({ length: 11 }, (_, index) => ({ name: `r${index}`, instructions: "x" }));

test.each([
  ["rules:\n- { id: a, instructions: x }\n- { id: A, instructions: y }", '3: rules.id "a" is a duplicate'],
  ["rules:\n- { id: a }", "2: rules.instructions must be a string, not empty"],
  [
    "rules:\n- { id: a b, instructions: x }",
    "2: rules.id can contain only letters, digits, dots, dashes and underscores, like no-raw-sql",
  ],
  [
    "rules:\n- { id: a, instructions: x, path: b }",
    '2: unknown key "path"; the nearest valid key is "paths"',
  ],
  [
    "rules:\n- { id: a, instructions: x, globs: b }",
    '2: unknown key "globs"; the valid keys here are id, paths, instructions, severity',
  ],
  [
    "custom_reviewers: { name: Judge, instructions: x }",
    "1: custom_reviewers.name is the name of a built-in role; choose another name",
  ],
  [
    JSON.stringify({ custom_reviewers: elevenReviewers }),
    "1: custom_reviewers can contain at most 10 reviewers",
  ],
  [
    "path_instructions: x",
    '1: unknown key "path_instructions"; write instructions for the reviewers under "rules"',
  ],
  ["language: en", '1: unknown key "language"'],
])("%j is rejected", (policyYaml, expected) => {
  expect(
    parsePolicy(policyYaml, "repository").problems.map(({ line, message }) => `${line}: ${message}`),
  ).toEqual([expected]);
});

const accountLayer = {
  rules: [{ id: "a", instructions: "Internal text." }],
  custom_reviewers: [{ name: "privacy", instructions: "Internal text." }],
};

test("rules and custom reviewers accumulate, so a later layer cannot remove or replace one", () => {
  const fileLayer = { rules: [{ id: "a", instructions: "Other text." }], custom_reviewers: [] };
  const { policy } = resolvePolicy({ account: accountLayer, file: fileLayer });
  expect(policy.rules).toEqual([...accountLayer.rules, ...fileLayer.rules]);
  expect(policy.rule_layers.rules).toEqual(["account", "file"]);
  expect(policy.custom_reviewers).toEqual(accountLayer.custom_reviewers);
});

test("the policy posted on a pull request lists rules and reviewers without their instructions", () => {
  const text = describePolicy({ ...resolvePolicy({ account: accountLayer }), policyProblems: [] });
  expect(text).toContain('rules: ["a"] # account');
  expect(text).not.toContain("Internal text");
});
