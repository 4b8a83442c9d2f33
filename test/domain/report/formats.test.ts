import { describe, expect, test } from "vitest";
import { createCandidate } from "#/lib/domain/findings/duplicates.ts";
import type { Finding, RawFinding } from "#/lib/domain/findings/finding.ts";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { describePolicy } from "#/lib/domain/report/policy-text.ts";
import type { ReviewReport } from "#/lib/domain/report/report.ts";
import { toJson } from "#/lib/domain/report/to-json.ts";
import { toMarkdown } from "#/lib/domain/report/to-markdown.ts";
import { toSarif } from "#/lib/domain/report/to-sarif.ts";
import { buildRawFinding, TEST_LOCATION } from "#/test/domain/findings/fixtures.ts";

function buildFinding(
  findingNumber: number,
  rawFields: Partial<RawFinding>,
  fields: Partial<Finding> = {},
): Finding {
  const candidate = createCandidate(buildRawFinding(rawFields), findingNumber);
  const { severity } = candidate;
  const outcome = { dropped: "drop", noted: "note" }[fields.disposition] ?? "keep";
  const citations = [{ path: TEST_LOCATION.path, side: TEST_LOCATION.side, line: 4, quote: "length - 1" }];
  return {
    ...candidate,
    critique: { opinion: "upheld", severity, reason: "No caller guards it." },
    ruling: {
      outcome,
      severity,
      reason: "The line shows it.",
      citations,
      verified: true,
      duplicateOf: null,
      suggestionHolds: true,
    },
    disposition: "kept",
    mergedInto: null,
    remarks: [],
    committable: false,
    ...fields,
  };
}

const FILE_FIELDS = { status: "modified", additions: 1, deletions: 1 } as const;

const COMPLETE_REPORT: ReviewReport = {
  title: "Add up the cart",
  verdict: "NEEDS_CHANGES",
  decision: "REQUEST_CHANGES",
  reviewers: ["robustness", "spec"],
  findings: [
    buildFinding(1, { suggestion: "for (const item of items) {" }),
    buildFinding(2, {
      severity: "P0",
      category: "data_loss_risk",
      title: "The backup is gone",
      location: { ...TEST_LOCATION, path: "my cart/#1.ts", side: "base" },
    }),
    buildFinding(3, { title: "A false alarm" }, { disposition: "dropped" }),
    buildFinding(4, { title: "For later", claim: "Taxes will need this too." }, { disposition: "noted" }),
    buildFinding(5, { title: "The same again" }, { disposition: "merged", mergedInto: 1 }),
  ],
  handoffs: [{ from: "spec", note: "Is it slow?", held: false, reason: "Carts are small." }],
  walkthrough: ["The cart now has a total."],
  positives: ["Clear names."],
  failures: [],
  notices: [],
  scope: {
    files: [
      { ...FILE_FIELDS, path: "src/cart.ts", read: true, reason: null },
      { ...FILE_FIELDS, path: "yarn.lock", read: false, reason: "lock_file" },
    ],
    hunks: 1,
    spec: "spec.md",
    tasks: null,
    task: null,
    guidelines: ["AGENTS.md"],
    skills: [],
  },
  spending: { calls: 4, inputTokens: 900, cachedTokens: 600, outputTokens: 80, dollars: 0.25 },
};

const INCOMPLETE_REPORT: ReviewReport = {
  ...COMPLETE_REPORT,
  verdict: "INCOMPLETE",
  decision: "COMMENT",
  findings: [buildFinding(1, {}, { disposition: "unruled", ruling: null })],
  failures: ["spec", "judge"].map((role) => ({ part: 1, role, reason: "The model refused.", retryAt: null })),
};

describe("Markdown", () => {
  test("lists actionable findings first, followed by every ruling", async () => {
    await expect(toMarkdown(COMPLETE_REPORT)).toMatchFileSnapshot("report.snapshot.md");
  });

  test("of an incomplete review states the reason, and never that there are no findings", () => {
    const markdown = toMarkdown(INCOMPLETE_REPORT);

    expect(markdown).toContain("**INCOMPLETE** · no finding confirmed");
    expect(markdown).toContain("- The model refused. (Judge, Spec)");
    expect(markdown).toContain("- spec: did not finish");
    expect(markdown).toContain("**not ruled on**");
  });

  test("escapes every field that a user or the model wrote", () => {
    const UNTRUSTED_FIELDS = ["title", "claim", "evidence", "assumptions", "fix", "reason", "note"];
    const text = "<img src=x>\u001B[2J";
    const report = JSON.parse(
      JSON.stringify(COMPLETE_REPORT, (key, value) => (UNTRUSTED_FIELDS.includes(key) ? text : value)),
    );
    const markdown = toMarkdown({
      ...report,
      scope: { ...COMPLETE_REPORT.scope, task: text },
      walkthrough: [text],
      positives: [text],
      notices: [text],
    });

    expect(markdown).toContain("\\<img");
    expect(markdown).not.toMatch(/(?<!\\)<img/);
    expect(markdown).not.toContain("\u001B");
  });
});

test("JSON lists the open findings by descending severity, and the other findings separately", () => {
  expect(JSON.parse(toJson(COMPLETE_REPORT))).toMatchObject({
    verdict: "NEEDS_CHANGES",
    findings: [
      { id: "F-2", severity: "P0", side: "base" },
      {
        id: "F-1",
        path: "src/cart.ts",
        line: 4,
        end_line: 6,
        sources: [{ reviewer: "robustness" }],
        ruling: { verified: true },
      },
    ],
    set_aside: [
      { disposition: "dropped" },
      { disposition: "noted" },
      { disposition: "merged", merged_into: "F-1" },
    ],
    next_steps: ["Fix before merging: F-2.", "Fix, or say why not: F-1."],
    spending: { calls: 4, usd: 0.25 },
  });
});

describe("SARIF", () => {
  test("has a rule and a result for each open finding, with lines only from the head", () => {
    const [{ tool, results }] = JSON.parse(toSarif(COMPLETE_REPORT)).runs;

    expect(tool.driver.rules.map(({ id }) => id)).toEqual(["data_loss_risk", "logic_error"]);
    expect(tool.driver.rules[0]).toMatchObject({
      fullDescription: { text: expect.any(String) },
      help: { text: expect.any(String) },
    });
    expect(new Set(results.map(({ partialFingerprints }) => partialFingerprints["tribunal/v1"])).size).toBe(
      2,
    );
    expect(
      results.map(({ ruleId, level, locations }) => [ruleId, level, locations[0].physicalLocation]),
    ).toEqual([
      [
        "data_loss_risk",
        "error",
        { artifactLocation: { uri: "my%20cart/%231.ts" }, region: { startLine: 1, endLine: 1 } },
      ],
      [
        "logic_error",
        "warning",
        { artifactLocation: { uri: "src/cart.ts" }, region: { startLine: 4, endLine: 6 } },
      ],
    ]);
  });

  test("of an incomplete review is not a successful run, and names the unread files", () => {
    const unreadFileNote = { level: "note", message: { text: "Not read: yarn.lock (lock file)" } };
    expect(JSON.parse(toSarif(INCOMPLETE_REPORT)).runs[0].invocations).toMatchObject([
      {
        executionSuccessful: false,
        toolExecutionNotifications: [{ level: "error" }, { level: "error" }, unreadFileNote],
      },
    ]);
  });
});

test("the policy is shown with its layers, and without spending limits or trusted users", () => {
  const effectivePolicy = resolvePolicy({
    instance: { trusted_authors: ["colleague"] },
    file: { block_at_p1: 2 },
  });
  const text = describePolicy({ ...effectivePolicy, policyProblems: [] });

  expect(text).toContain("block_at_p1: 2 # file");
  expect(text).not.toMatch(/colleague|max_usd/);
});
