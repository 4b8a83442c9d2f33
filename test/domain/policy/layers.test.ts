import { describe, expect, test } from "vitest";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { parsePolicy } from "#/lib/domain/policy/parse.ts";
import { createProtectedPathMatcher } from "#/lib/domain/policy/protected-paths.ts";
import { createGrader } from "#/lib/domain/policy/severity-rules.ts";
import { describePolicy } from "#/lib/domain/report/policy-text.ts";

const P1_FINDING = {
  category: "logic_error",
  path: "payments/charge.ts",
  raisedBy: ["robustness"],
  severity: "P1",
};

function gradeFinding(layers) {
  const { policy } = resolvePolicy(layers);
  return createGrader(policy.severity_rules, policy.rule_layers?.severity_rules)(P1_FINDING);
}

describe("rule lists", () => {
  test.each([
    [[{ path: ["payments/**"], raise: "P0" }], [{ path: ["docs/**"], cap: "P2" }], "P0"],
    [[{ raise: "P0" }], [], "P0"],
    [[{ raise: "P0" }], [{ cap: "P2" }], "P0"],
    [[{ raise: "P0" }], [{ set: "P2" }], "P0"],
    [[{ raise: "P0" }], [{ ignore: true }], "P0"],
    [[{ raise: "P1" }], [{ raise: "P0" }, { cap: "P2" }], "P1"],
    [[{ raise: "P2" }], [{ cap: "P2" }], "P2"],
    [[{ set: "P2" }], [{ ignore: true }], "P2"],
    [[{ raise: "P0" }, { set: "P1" }], [{ cap: "P2" }], "P1"],
    [[{ raise: "P0" }, { ignore: true }], [], "ignored"],
    [[{ path: ["auth/**"], raise: "P0" }], [{ ignore: true }], "ignored"],
    [[{ cap: "P2" }], [{ raise: "P0" }], "P0"],
    [[{ ignore: true }], [{ cap: "P2" }], "ignored"],
    [[{ ignore: true }], [{ raise: "P0" }], "P0"],
  ])("the account's %j and the file's %j grade a P1 as %s", (accountRules, fileRules, expected) => {
    const { severity, isIgnored } = gradeFinding({
      account: { severity_rules: accountRules },
      file: { severity_rules: fileRules },
    });

    expect(isIgnored ? "ignored" : severity).toBe(expected);
  });

  test("a minimum severity applies to every later layer, and a remark identifies the overridden rule", () => {
    const { remarks } = gradeFinding({
      instance: { severity_rules: [{ raise: "P0" }] },
      account: { severity_rules: [{ raise: "P2" }] },
      file: { severity_rules: [{ ignore: true }] },
    });

    expect(remarks).toEqual([
      "Severity rule 1 of the policy makes it P0.",
      "Severity rule 3 of the policy cannot lower it below P0, which an earlier layer requires.",
    ]);
  });

  test.each([
    [["infra"], ["db"], ["CODEOWNERS", "infra/main.tf", "infra/README.md", "db/a.sql"]],
    [["infra"], [], ["CODEOWNERS", "infra/main.tf", "infra/README.md"]],
    [["infra"], ["!infra"], ["CODEOWNERS", "infra/main.tf", "infra/README.md"]],
    [["infra", "!*.md"], ["db"], ["CODEOWNERS", "infra/main.tf", "db/a.sql"]],
    [["infra", "!*.md"], ["*.md"], ["CODEOWNERS", "infra/main.tf", "infra/README.md"]],
    [[], ["!CODEOWNERS"], []],
    [["CODEOWNERS"], ["!CODEOWNERS"], ["CODEOWNERS"]],
  ])("the account's %j and the repository's %j protect %j", (accountGlobs, repositoryGlobs, expected) => {
    const { policy } = resolvePolicy({
      account: { protected_paths: accountGlobs },
      repository: { protected_paths: repositoryGlobs },
    });
    const paths = ["CODEOWNERS", "infra/main.tf", "infra/README.md", "db/a.sql"];

    expect(paths.filter(createProtectedPathMatcher(policy))).toEqual(expected);
  });

  test("holds and blocking labels accumulate without duplicates", () => {
    const { policy } = resolvePolicy({
      account: { hold: ["APPROVE"], blocking_labels: ["frozen"] },
      repository: { hold: ["fixes", "APPROVE"], blocking_labels: [] },
    });

    expect(policy).toMatchObject({
      hold: ["APPROVE", "fixes"],
      blocking_labels: ["do-not-merge", "wip", "frozen"],
    });
  });
});

describe("locked_keys", () => {
  const effectivePolicy = resolvePolicy({
    instance: { mode: "observe", locked_keys: ["mode"] },
    account: {
      mode: "decide",
      severity_rules: [{ raise: "P1" }],
      locked_keys: ["ignore_paths", "severity_rules"],
    },
    repository: { block_at_p1: 4, locked_keys: ["block_at_p1"] },
    file: { ignore_paths: ["**"], severity_rules: [{ raise: "P0" }], block_at_p1: 2 },
  });

  test("a locked key keeps the value that it has at the locking layer, including a default", () => {
    expect(effectivePolicy.policy).toMatchObject({
      mode: "observe",
      ignore_paths: [],
      severity_rules: [{ raise: "P1" }],
      block_at_p1: 2,
    });
    expect(effectivePolicy.locks).toEqual({
      mode: "instance",
      ignore_paths: "account",
      severity_rules: "account",
    });
  });

  test("the config command shows each lock and each ignored value", () => {
    const text = describePolicy({ ...effectivePolicy, policyProblems: [] });

    expect(text).toContain('mode: "observe" # instance, locked by instance');
    expect(text).toMatch(
      /ignore.+paths is locked by .* the account's policy, so its value in \.tribunal\.yml is ignored/,
    );
  });

  test.each([
    ["locked_keys: [mode]", "repository", "cannot be set in a repository's file; set it in the account's"],
    ["locked_keys: [ignore_path]", "operator", 'the nearest key that can be locked is "ignore_paths"'],
    ["locked_keys: [locked_keys]", "operator", 'cannot contain "locked_keys"'],
  ])("%s is rejected in the %s file", (policyYaml, authorRole, message) => {
    expect(parsePolicy(policyYaml, authorRole).problems).toEqual([
      { line: 1, message: expect.stringContaining(message) },
    ]);
  });
});
