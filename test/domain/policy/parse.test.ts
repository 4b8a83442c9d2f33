import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { operatorKeys } from "#/lib/domain/policy/operator-keys.ts";
import { describeMisnamedPolicyFile, parsePolicy } from "#/lib/domain/policy/parse.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";

function listPolicyProblems(policyYaml: string, authorRole: "repository" | "operator" = "repository") {
  const parseResult = parsePolicy(policyYaml, authorRole);
  return parseResult.ok ? [] : parseResult.problems.map(({ line, message }) => `${line}: ${message}`);
}

test.each([
  ["", {}],
  ["# nothing yet\nignore_paths:\n  # - dist\n", {}],
  ["\uFEFF---\r\ntrigger: On_Request\r\n", { trigger: "on-request" }],
  ["request_label:\u00A0needs\u00A0review", { request_label: "needs review" }],
  ["skip_reviewers: Performance", { skip_reviewers: ["performance"] }],
  ['skip_authors: ["@Renovate[bot]"]', { skip_authors: ["renovate[bot]"] }],
  ['ignore_paths: ["*.{md,txt}", "My Notes/**"]', { ignore_paths: ["*.{md,txt}", "My Notes/**"] }],
  ["spec_folder: ./docs/specs/", { spec_folder: "docs/specs" }],
  ["severity_rules: { path: test, cap: p2 }", { severity_rules: [{ path: ["test"], cap: "P2" }] }],
])("%j is parsed to the expected policy", (policyYaml, expectedValues) => {
  expect(parsePolicy(policyYaml, "repository")).toEqual({ ok: true, values: expectedValues });
});

describe("an error is reported with its line number", () => {
  test.each([
    ["skip_reviewer: spec", '2: unknown key "skip_reviewer"; the nearest valid key is "skip_reviewers"'],
    ["ignorePaths: dist", '2: unknown key "ignorePaths"; the nearest valid key is "ignore_paths"'],
    [
      "skip_authors: [dependabot[bot]]",
      '2: a name with brackets needs quotes inside a list; write "dependabot[bot]"',
    ],
    [
      'skip_authors: [\n  "a[bot]",\n  github-actions[bot]\n]',
      '4: a name with brackets needs quotes inside a list; write "github-actions[bot]"',
    ],
    ["github_url: elsewhere", '2: unknown key "github_url"'],
    [
      "severity_rules:\n  - cap: P2\n    categroy: other",
      '4: unknown key "categroy"; the nearest valid key is "category"',
    ],
    [
      "severity_rules:\n  - cap: P2\n  - path: a",
      "4: severity_rules must have exactly one of set, raise, cap and ignore",
    ],
    ["severity_rules:\n  - cap: P2\n    path:", "4: severity_rules.path must be a string, not empty"],
    [
      "skip_reviewers:\n  - spec\n  - speed",
      '4: skip_reviewers cannot be "speed"; choose from performance, robustness',
    ],
    [
      "skip_reviewers: [performance, robustness, standards, contracts, spec]",
      "2: skip_reviewers must leave at least one",
    ],
    ["inline_p2: yes", '2: inline_p2 must be true or false, not "yes"'],
    ["block_at_p1: 2.5", "2: block_at_p1 must be an integer, not 2.5"],
    ["block_at_p1: 0", "2: block_at_p1 must be at least 1"],
    ["max_inline_comments: 31", "2: max_inline_comments must be at most 30"],
    ['model: " "', "2: model cannot be empty"],
    [`model: ${"m".repeat(501)}`, "2: model must be at most 500 characters long"],
    ["model: &itself [*itself]", "2: model must be a string, not a list"],
    ["trigger: auto", "2: Map keys must be unique"],
    ["ignore_paths:\n\t- dist", "3: Tabs are not allowed"],
    ["---\nmodel: a", "2: a second YAML document starts here"],
  ])("for %j", (policyYaml, problem) => {
    expect(listPolicyProblems(`trigger: auto\n${policyYaml}`)).toEqual([expect.stringContaining(problem)]);
  });

  test.each(["*.md", "!keep", "@team"])("for the unquoted value %s", (value) => {
    expect(listPolicyProblems(`ignore_paths:\n  - dist\n  - ${value}`)).toEqual([
      expect.stringMatching(/^3: .*Quote a value/),
    ]);
  });

  test("for every error, in source order", () => {
    expect(listPolicyProblems("oops: 1\nmodel: 2\ntrigger: 3").map((problem) => problem[0])).toEqual([
      "1",
      "2",
      "3",
    ]);
  });
});

test.each([
  ["ignore_paths: dist, build", "list written as a string"],
  ["ignore_paths: dist/ build/", "list written as a string"],
  ["ignore_paths: |\n  dist\n  build", "list written as a string"],
  ["ignore_paths:\n  -dist\n  -build", "list written as a string"],
  ["ignore_paths: “dist/**”", "curly quotes"],
  [String.raw`ignore_paths: src\generated`, "backslash"],
  ["ignore_paths: ./", "contains no path"],
  ['skip_base_branches: "!main"', "starts with a negated glob"],
  ['severity_rules: { path: "!src", cap: P2 }', "starts with a negated glob"],
  ["skill_folders: packages/*/skills", "cannot contain a wildcard"],
  ["skip_authors: author colleague", "exact GitHub logins"],
])("%j, which would silently match nothing, is rejected", (policyYaml, cause) => {
  expect(listPolicyProblems(policyYaml)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  ["a list", "- trigger", "must be a mapping, not a list"],
  ["UTF-16", Buffer.from("trigger: auto", "utf16le").toString(), "not UTF-8"],
  ["too large", "#".repeat(64_001), "over 64000 characters"],
])("a file that is %s is rejected", (_, policyYaml, cause) => {
  expect(listPolicyProblems(policyYaml)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  ["fallback_model: null", { fallback_model: null }],
  ["fallback_model: # claude-sonnet-5", {}],
  ["model: null", {}],
])("%s sets %j", (policyYaml, expectedValues) => {
  expect(parsePolicy(policyYaml, "repository")).toEqual({ ok: true, values: expectedValues });
});

describe("the operator's keys", () => {
  test.each(Object.keys(operatorKeys))("%s cannot be set by a repository", (key) => {
    expect(listPolicyProblems(stringify({ [key]: DEFAULT_POLICY[key] }))).toEqual([
      expect.stringContaining(`1: ${key} cannot be set in a repository's file`),
    ]);
  });

  test("the defaults are a valid policy for the operator", () => {
    expect(parsePolicy(stringify(DEFAULT_POLICY), "operator")).toEqual({ ok: true, values: DEFAULT_POLICY });
  });

  test("are validated with line numbers", () => {
    const policyYaml =
      "max_usd_per_pull: 0\nmodel_prices:\n  own: { input: 1, output: 1, cache_read: 1, outptu: 1 }";

    expect(listPolicyProblems(policyYaml, "operator")).toEqual([
      "1: max_usd_per_pull must be more than 0",
      '3: unknown key "outptu"; the nearest valid key is "output"',
    ]);
  });
});

test("a later layer replaces a value that is not a rule list, and each value records its source layer", () => {
  const { policy, sources } = resolvePolicy({
    file: { ignore_paths: ["dist"], block_at_p1: undefined },
    repository: { ignore_paths: ["build"], block_at_p1: 3 },
    account: { block_at_p1: 2, inline_p2: true },
    instance: { mode: "decide", inline_p2: false },
  });

  expect(policy).toEqual({
    ...DEFAULT_POLICY,
    ignore_paths: ["dist"],
    block_at_p1: 3,
    inline_p2: true,
    mode: "decide",
  });
  expect(sources).toMatchObject({
    ignore_paths: "file",
    block_at_p1: "repository",
    inline_p2: "account",
    mode: "instance",
    model: "default",
  });
});

test.each([
  ".tribunal.yaml",
  "tribunal.yml",
  ".Tribunal.yml",
  ".tribnual.yml",
  ".github/tribunal.yml",
  ".tribunal.yml.txt",
])("%s is reported as misnamed, unless the policy file exists", (path) => {
  expect(describeMisnamedPolicyFile(["README.md", path])).toContain(`${path} is not read`);
  expect(describeMisnamedPolicyFile([path, ".tribunal.yml"])).toBeNull();
});

test("a workflow or a page named after the product is not reported as misnamed", () => {
  expect(describeMisnamedPolicyFile([".github/workflows/tribunal.yml", "tribunal.md"])).toBeNull();
});
