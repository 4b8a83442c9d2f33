import { expect, test } from "vitest";
import { areAllConditionsMet, evaluateMerge, selectMergeMethod } from "#/lib/domain/merge/conditions.ts";
import type { MergeInputs } from "#/lib/domain/merge/inputs.ts";
import { DEFAULT_POLICY, type Policy } from "#/lib/domain/policy/schema.ts";

const WRITER_CONSENT = { actorLogin: "colleague", isFromWriter: true, isForThisHead: true };
const PASSING_REVIEW: NonNullable<MergeInputs["review"]> = {
  verdict: "PASS",
  decision: "APPROVE",
  hasReadFiles: true,
  unreadPaths: [],
  protectedPaths: [],
  waivedFindingIds: [],
};
const MERGEABLE_INPUTS: MergeInputs = {
  isOwnPullRequest: false,
  consent: WRITER_CONSENT,
  approverLogins: [],
  review: PASSING_REVIEW,
  pendingWork: null,
  isPolicyValid: true,
  ci: [{ name: "build", state: "passed" }],
  queuedRuns: [],
  headAgeSeconds: 60,
  changesRequestedBy: [],
  reRequestedReviewers: [],
  labels: ["auto-merge-allowed"],
  unresolvedThreads: [],
  title: "Add a cart",
  isDraft: false,
  hasConflicts: false,
  parentPullNumbers: [],
  allowedMethods: ["merge", "squash", "rebase"],
  hasMergeQueue: false,
};

type MergeTestCase = [
  name: string,
  inputOverrides: Partial<MergeInputs>,
  unmetOutcomes: object,
  policy?: Partial<Policy>,
];

const APPROVAL_INPUTS = { approverLogins: ["colleague"] };
const buildReviewInputs = (reviewOverrides: Partial<typeof PASSING_REVIEW>) => ({
  review: { ...PASSING_REVIEW, ...reviewOverrides },
});
const CASES_REQUIRING_APPROVAL: [string, Partial<MergeInputs>][] = [
  ["an open P1", buildReviewInputs({ verdict: "NEEDS_CHANGES", decision: "COMMENT" })],
  ["a P1 that is approved at the iteration limit", buildReviewInputs({ verdict: "NEEDS_CHANGES" })],
  ["a waived finding", buildReviewInputs({ waivedFindingIds: ["F-1"] })],
  ["a protected path", buildReviewInputs({ protectedPaths: ["CODEOWNERS"] })],
  ["a vendored file that was not read", buildReviewInputs({ unreadPaths: ["vendor/a.js"] })],
  ["no readable file", buildReviewInputs({ hasReadFiles: false })],
];

const MERGE_TEST_CASES: MergeTestCase[] = [
  ["a writer's label", {}, {}],
  [
    "an approval of the App's own pull request",
    { ...APPROVAL_INPUTS, isOwnPullRequest: true, consent: null },
    {},
  ],
  [
    "the App's own pull request with no approval",
    { isOwnPullRequest: true, consent: null },
    { Consent: "unmet" },
  ],
  ["an approval with no label", { ...APPROVAL_INPUTS, consent: null }, { Consent: "unmet" }],
  [
    "a triager's label",
    { ...APPROVAL_INPUTS, consent: { ...WRITER_CONSENT, isFromWriter: false } },
    { Consent: "unmet" },
  ],
  [
    "a stale label",
    { ...APPROVAL_INPUTS, consent: { ...WRITER_CONSENT, isForThisHead: false } },
    { Consent: "unmet" },
  ],
  ...CASES_REQUIRING_APPROVAL.flatMap(([name, inputOverrides]): MergeTestCase[] => [
    [`${name}, on the label alone`, inputOverrides, { Consent: "unmet" }],
    [`${name}, with an approval`, { ...inputOverrides, ...APPROVAL_INPUTS }, {}],
  ]),
  ["a label before the review", { review: null }, { Consent: "waiting", Review: "unmet" }],
  ["an approval before the review", { ...APPROVAL_INPUTS, review: null }, { Review: "unmet" }],
  [
    "an incomplete review",
    { ...APPROVAL_INPUTS, ...buildReviewInputs({ verdict: "INCOMPLETE" }) },
    { Review: "unmet" },
  ],
  [
    "a blocking review",
    { ...APPROVAL_INPUTS, ...buildReviewInputs({ decision: "REQUEST_CHANGES" }) },
    { Review: "unmet" },
  ],
  ["CI that skipped everything", { ci: [{ name: "build", state: "skipped" }] }, { CI: "waiting" }],
  ["a cancelled check", { ci: [{ name: "build", state: "unfinished" }] }, { CI: "unmet" }],
  ["unfinished work", { pendingWork: "Tribunal is paused." }, { Review: "waiting" }],
  ["failed CI", { ci: [{ name: "build", state: "failed" }] }, { CI: "unmet" }],
  [
    "failed CI where none is expected",
    { ci: [{ name: "build", state: "failed" }] },
    { CI: "unmet" },
    { expect_ci: false },
  ],
  ["pending CI", { ci: [{ name: "build", state: "pending" }] }, { CI: "waiting" }],
  ["a queued workflow", { queuedRuns: [{ name: "CI", queuedSeconds: 3599 }] }, { CI: "waiting" }],
  [
    "a workflow that has been queued for an hour",
    { queuedRuns: [{ name: "CI", queuedSeconds: 3600 }] },
    { CI: "stuck" },
  ],
  ["passing CI on a new head", { headAgeSeconds: 59 }, { CI: "waiting" }],
  ["no CI yet", { ci: [], headAgeSeconds: 599 }, { CI: "waiting" }],
  ["no CI in ten minutes", { ci: [], headAgeSeconds: 600 }, { CI: "stuck" }],
  ["no CI, as expected", { ci: [], headAgeSeconds: 600 }, {}, { expect_ci: false }],
  [
    "no CI, as expected, on a new head",
    { ci: [], headAgeSeconds: 59 },
    { CI: "waiting" },
    { expect_ci: false },
  ],
  ["a truncated list of checks", { ci: null }, { CI: "stuck" }, { expect_ci: false }],
  ["a change request", { changesRequestedBy: ["maintainer"] }, { Reviewers: "unmet" }],
  ["a renewed review request", { reRequestedReviewers: ["maintainer"] }, { Reviewers: "unmet" }],
  ["a blocking label, in another letter case", { labels: ["DO NOT_merge"] }, { Labels: "unmet" }],
  ["a label that only starts with a blocking label", { labels: ["wiping"] }, {}],
  [
    "an unresolved thread",
    { unresolvedThreads: [{ path: "a.ts", reviewer: "maintainer" }] },
    { Threads: "unmet" },
  ],
  ["a work-in-progress title", { title: "[WIP] Add a cart" }, { Title: "unmet" }],
  ["a draft", { isDraft: true }, { Branch: "unmet" }],
  ["a conflict", { hasConflicts: true }, { Branch: "unmet" }],
  ["unknown mergeability", { hasConflicts: null }, { Branch: "waiting" }],
  ["an open parent pull request", { parentPullNumbers: [4] }, { Branch: "unmet" }],
  [
    "a method that is not allowed",
    { allowedMethods: ["merge"] },
    { Method: "unmet" },
    { merge_method: "squash" },
  ],
  ["a merge queue, which selects the method", { allowedMethods: [], hasMergeQueue: true }, {}],
  ["an invalid policy", { isPolicyValid: false }, { Policy: "unmet" }],
];

test.for(MERGE_TEST_CASES)(
  "evaluateMerge reports the unmet conditions with %s",
  ([, inputOverrides, unmetOutcomes, policy]) => {
    const conditions = evaluateMerge(
      { ...MERGEABLE_INPUTS, ...inputOverrides },
      { ...DEFAULT_POLICY, ...policy },
    );
    const unmetConditions = conditions.filter(({ outcome }) => outcome !== "met");
    expect(Object.fromEntries(unmetConditions.map(({ name, outcome }) => [name, outcome]))).toEqual(
      unmetOutcomes,
    );
    expect(areAllConditionsMet(conditions)).toBe(Object.keys(unmetOutcomes).length === 0);
  },
);

test("with no configured method, selectMergeMethod prefers squash to merge, and merge to rebase", () => {
  const allowedMethodLists = [
    MERGEABLE_INPUTS.allowedMethods,
    ["rebase", "merge"],
    ["rebase"],
    [],
  ] as MergeInputs["allowedMethods"][];
  expect(
    allowedMethodLists.map((allowedMethods) =>
      selectMergeMethod({ ...MERGEABLE_INPUTS, allowedMethods }, DEFAULT_POLICY),
    ),
  ).toEqual(["squash", "merge", "rebase", null]);
});

test.each([
  ["Threads", { unresolvedThreads: [{ path: "a.ts", reviewer: "maintainer" }] }, "Resolve each thread"],
  ["Title", { title: "[WIP] Add a cart" }, "Remove the marker from the title"],
])("the unmet %s condition states the next step", (conditionName, inputOverrides, expected) => {
  const conditions = evaluateMerge({ ...MERGEABLE_INPUTS, ...inputOverrides }, DEFAULT_POLICY);
  expect(conditions.find(({ name }) => name === conditionName).reason).toContain(expected);
});
