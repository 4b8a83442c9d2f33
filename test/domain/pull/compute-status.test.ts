import { expect, test } from "vitest";
import { computePullStatus, findSupersededStatus } from "#/lib/domain/pull/compute-status.ts";

const APPROVED_STATUS_INPUT = {
  isActionable: true,
  isDraft: false,
  verdict: "PASS",
  decision: "APPROVE",
  isOverridden: false,
  check: { conclusion: "success", title: "Reviewed" },
  attention: [],
  activeIteration: null,
  hasUnsyncedReview: false,
  pendingApproval: null,
  isRejected: false,
  pauseScope: null,
  failedAttempts: [],
};
const ACTION_REQUIRED_FIELDS = { check: { conclusion: "action_required", title: "Waiting for a request" } };
const BLOCKED_FIELDS = {
  verdict: "NEEDS_CHANGES",
  decision: "REQUEST_CHANGES",
  check: { conclusion: "failure" },
};
const UNREVIEWED_FIELDS = { verdict: null, decision: null, ...ACTION_REQUIRED_FIELDS };

const REJECTED_KEY_FAILURE = { role: "spec", reason: "The key was refused.", retryAt: null, passing: false };
const RATE_LIMIT_FAILURE = { ...REJECTED_KEY_FAILURE, reason: "Too many requests.", passing: true };
const BUDGET_FAILURE = { ...REJECTED_KEY_FAILURE, reason: "The limit of $5.00 was reached.", shortfall: {} };

const buildIncompleteFields = (...attemptFailures) => ({
  ...ACTION_REQUIRED_FIELDS,
  verdict: "INCOMPLETE",
  decision: "COMMENT",
  failedAttempts: attemptFailures.map((failure) => [failure]),
});

test.each([
  ["an approval", {}, "approved", /^$/, null],
  ["a change request", BLOCKED_FIELDS, "changes_requested", /^$/, null],
  ["a queued review", { activeIteration: { kind: "review", status: "queued" } }, "queued", /^$/, null],
  [
    "a running response",
    { activeIteration: { kind: "respond", status: "running" } },
    "responding",
    /^$/,
    null,
  ],
  [
    "an exhausted quota",
    { activeIteration: { status: "waiting", reason: "Out of <credit>." } },
    "waiting_for_quota",
    /Out of \\<credit/,
    /resumes automatically/,
  ],
  [
    "a review that no sync has evaluated",
    { ...UNREVIEWED_FIELDS, hasUnsyncedReview: true, check: { conclusion: null, title: "Reviewing" } },
    "reviewing",
    /^$/,
    null,
  ],
  ["a review that ended during its sync", { hasUnsyncedReview: true }, "approved", /^$/, null],
  [
    "a rejected API key",
    buildIncompleteFields(REJECTED_KEY_FAILURE),
    "incomplete",
    /key was refused/,
    /Re-run/,
  ],
  ["a spending limit", buildIncompleteFields(BUDGET_FAILURE), "spending_limit", /\$5\.00/, /Continue/],
  ["a rate limit", buildIncompleteFields(RATE_LIMIT_FAILURE), "retrying", /Too many/, /automatically/],
  [
    "a rate limit after the last retry",
    buildIncompleteFields(...Array(6).fill(RATE_LIMIT_FAILURE)),
    "incomplete",
    /Too many/,
    /Re-run/,
  ],
  [
    "a rate limit during a pause",
    { ...buildIncompleteFields(RATE_LIMIT_FAILURE), pauseScope: "pull" },
    "incomplete",
    /Too many/,
    /Re-run/,
  ],
  [
    "a rate limit on a closed pull request",
    { ...buildIncompleteFields(RATE_LIMIT_FAILURE), isActionable: false },
    "incomplete",
    /Too many/,
    null,
  ],
  ["an overridden incomplete review", { verdict: "INCOMPLETE", isOverridden: true }, "approved", /^$/, null],
  [
    "a held review",
    { ...BLOCKED_FIELDS, pendingApproval: "review" },
    "pending_approval",
    /not posted/,
    /post or reject/,
  ],
  ["held fixes", { pendingApproval: "fixes" }, "pending_approval", /not pushed/, /push or reject/],
  [
    "a rejected review",
    { ...BLOCKED_FIELDS, ...ACTION_REQUIRED_FIELDS, isRejected: true },
    "review_rejected",
    /rejected/,
    /override/,
  ],
  [
    "a rejected review on a closed pull request",
    { ...BLOCKED_FIELDS, check: null, isRejected: true, isActionable: false },
    "review_rejected",
    /rejected/,
    null,
  ],
  [
    "a contested finding",
    { ...BLOCKED_FIELDS, attention: ["F-1 needs a ruling."] },
    "needs_attention",
    /^F-1 needs a ruling\.$/,
    /writer/,
  ],
  [
    "a paused approval",
    { ...ACTION_REQUIRED_FIELDS, pauseScope: "pull" },
    "paused",
    /writer paused/,
    /Resume/,
  ],
  ["a paused change request", { ...BLOCKED_FIELDS, pauseScope: "pull" }, "changes_requested", /^$/, null],
  [
    "a paused repository",
    { ...UNREVIEWED_FIELDS, pauseScope: "repository" },
    "paused",
    /admin paused/,
    /admin/,
  ],
  ["an approval in a paused repository", { pauseScope: "repository" }, "approved", /^$/, null],
  ["a missing request", UNREVIEWED_FIELDS, "not_reviewed", /Waiting for a request/, /start a review/],
  [
    "a draft",
    { ...UNREVIEWED_FIELDS, check: null, isDraft: true },
    "not_reviewed",
    /draft/,
    /start a review/,
  ],
  [
    "an unreadable change",
    { decision: "COMMENT", check: { conclusion: "skipped" } },
    "not_reviewed",
    /No file/,
    null,
  ],
])(
  "the status of %s has its cause and next step",
  (_, inputOverrides, code, causePattern, nextStepPattern) => {
    const status = computePullStatus({ ...APPROVED_STATUS_INPUT, ...inputOverrides });
    expect({ ...status, causes: status.causes.join("\n") }).toMatchObject({
      code,
      causes: expect.stringMatching(causePattern),
      nextStep: nextStepPattern && expect.stringMatching(nextStepPattern),
    });
  },
);

test("a superseded incomplete iteration keeps its cause, and has no next step", () => {
  expect(findSupersededStatus([REJECTED_KEY_FAILURE])).toMatchObject({
    code: "incomplete",
    causes: ["The key was refused."],
    nextStep: null,
  });
});
