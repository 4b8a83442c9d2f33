import { expect, test } from "vitest";
import { computeOwnCheck } from "#/lib/domain/desired-state/check.ts";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { createInMemoryPull } from "#/test/domain/pull/in-memory-pull.ts";
import { buildActor, buildFinding, buildIteration, buildPullState } from "#/test/support/pull-state.ts";

const NO_FINDINGS = [];
const OPEN_P0_FINDINGS = [buildFinding({ severity: "P0" })];
const DEFAULT_MODE_OPTIONS = { policy: { mode: DEFAULT_POLICY.mode } };
const buildAuthorOptions = (login, isFork, policy = {}) => ({
  snapshot: { author: buildActor(login), isFork },
  policy,
});
const APP_AUTHOR_OPTIONS = buildAuthorOptions("tribunal[bot]", false);

function computeDesiredOutput(options, findings) {
  const pullState = buildPullState({ ...options, history: { iterations: [buildIteration()], findings } });
  const evaluation = evaluatePull(pullState);
  return { review: evaluation.review?.write, conclusion: computeOwnCheck(pullState, evaluation).conclusion };
}

test.for([
  ["`decide` mode with no findings", "APPROVE", "success", {}, NO_FINDINGS, /No open issues/],
  ["`decide` mode with a P0", "REQUEST_CHANGES", "failure", {}, OPEN_P0_FINDINGS, /changes requested/],
  [
    "the default mode with a P0",
    "COMMENT",
    "failure",
    DEFAULT_MODE_OPTIONS,
    OPEN_P0_FINDINGS,
    /changes requested[\s\S]*only advises/,
  ],
  [
    "an untrusted author",
    "COMMENT",
    "success",
    buildAuthorOptions("outsider", true),
    NO_FINDINGS,
    /the author has no write access/,
  ],
  [
    "a trusted author's fork",
    "APPROVE",
    "success",
    buildAuthorOptions("partner", true, { trusted_authors: ["partner"] }),
    NO_FINDINGS,
    /No open issues/,
  ],
  [
    "a bot's branch",
    "APPROVE",
    "success",
    buildAuthorOptions("dependabot[bot]", false),
    NO_FINDINGS,
    /No open issues/,
  ],
  [
    "the App's pull request with no findings",
    "COMMENT",
    "success",
    APP_AUTHOR_OPTIONS,
    NO_FINDINGS,
    /Tribunal opened this/,
  ],
  [
    "the App's pull request with a P0",
    "COMMENT",
    "failure",
    APP_AUTHOR_OPTIONS,
    OPEN_P0_FINDINGS,
    /Tribunal opened this/,
  ],
])(
  "%s results in the review event %s and the check conclusion %s",
  ([, event, conclusion, options, findings, bodyPattern]) => {
    expect(computeDesiredOutput(options, findings)).toMatchObject({
      review: { event, body: expect.stringMatching(bodyPattern) },
      conclusion,
    });
  },
);

test("the default mode posts no review without findings, unless a hold depends on it", () => {
  expect(computeDesiredOutput(DEFAULT_MODE_OPTIONS, NO_FINDINGS)).toEqual({
    review: undefined,
    conclusion: "success",
  });
  const policy = { ...DEFAULT_MODE_OPTIONS.policy, hold: ["APPROVE"] };
  expect(computeDesiredOutput({ policy }, NO_FINDINGS).review.event).toBe("COMMENT");
});

test("`observe` mode results in no review", () => {
  expect(computeDesiredOutput({ policy: { mode: "observe" } }, OPEN_P0_FINDINGS).review).toBeUndefined();
});

test("the default mode reports a review without findings in the summary", () => {
  expect(createInMemoryPull([], DEFAULT_MODE_OPTIONS).getSummary()).toContain("**No open issues**");
});
