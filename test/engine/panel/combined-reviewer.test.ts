import { expect, test } from "vitest";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { countPushedLines } from "#/lib/engine/brief/push-size.ts";
import { getFieldForCategory } from "#/lib/engine/panel/combined-reviewer.ts";
import { getToolTurns, listReviewerFields } from "#/lib/engine/panel/select-reviewers.ts";

const SEPARATE_REVIEWERS = REVIEWERS.map((reviewer) => [reviewer]);
const CODE_BRIEF = { parts: ["diff"], newLines: null, scope: { files: [{ path: "a.ts", read: true }] } };
const DOCUMENTATION_BRIEF_FIELDS = { scope: { files: [{ path: "README.md", read: true }] } };

test.each([
  ["a first review", {}, {}, SEPARATE_REVIEWERS, 10],
  ["a push of 20 lines", { pushedLineCount: 20 }, {}, [REVIEWERS], 2],
  ["a push of 21 lines", { pushedLineCount: 21 }, {}, SEPARATE_REVIEWERS, 10],
  ["a reply", { pushedLineCount: 0, parts: [] }, {}, SEPARATE_REVIEWERS, 10],
  ["a push of two long lines", { pushedLineCount: 2, parts: ["one", "two"] }, {}, SEPARATE_REVIEWERS, 10],
  ["a push at deep effort", { pushedLineCount: 2 }, { effort: "deep" }, [REVIEWERS], 6],
  [
    "a push to documentation",
    { pushedLineCount: 2, ...DOCUMENTATION_BRIEF_FIELDS },
    {},
    [REVIEWERS.slice(1)],
    2,
  ],
  [
    "a push with spec skipped",
    { pushedLineCount: 2 },
    { skip_reviewers: ["spec"] },
    [REVIEWERS.slice(0, 4)],
    2,
  ],
  [
    "a push with all but one reviewer skipped",
    { pushedLineCount: 2 },
    { skip_reviewers: REVIEWERS.slice(0, 4) },
    [["spec"]],
    10,
  ],
])(
  "the reviewers and the tool turn limit are selected for %s",
  (_name, briefFields, policyValues, reviewerFields, expectedMaxToolTurns) => {
    const brief = { ...CODE_BRIEF, ...briefFields };
    const policy = { ...DEFAULT_POLICY, ...policyValues };
    expect([listReviewerFields(brief, policy), getToolTurns(brief, policy).maxCount]).toEqual([
      reviewerFields,
      expectedMaxToolTurns,
    ]);
  },
);

test.each([
  ["security_vulnerability", REVIEWERS, "contracts"],
  ["security_vulnerability", ["performance", "robustness"], "robustness"],
  ["security_vulnerability", ["standards", "spec"], "standards"],
  ["spec_deviation", ["spec"], "spec"],
])("the category %s with the reviewer fields %j is assigned to %s", (category, reviewerFields, expected) => {
  expect(getFieldForCategory(category, reviewerFields)).toBe(expected);
});

test("countPushedLines counts the changed lines of the push and of unread files outside it", () => {
  const createFile = (path, ...kinds) => ({ path, hunks: [{ lines: kinds.map((kind) => ({ kind })) }] });
  const pushDiff = { files: [createFile("a.ts", "context", "removed", "added")], uncoveredPaths: [] };
  const files = [createFile("a.ts", ...Array(50).fill("added")), createFile("b.ts", "added")];
  expect(countPushedLines({ push: pushDiff, files })).toBe(3);
  expect(countPushedLines({ files })).toBeUndefined();
});
