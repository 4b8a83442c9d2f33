import { expect, test } from "vitest";
import { computeCheckWrites, computeOwnCheck } from "#/lib/domain/desired-state/check.ts";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { listInvolvedLogins } from "#/lib/domain/pull/involved-users.ts";
import { planIteration } from "#/lib/domain/pull/plan-iteration.ts";
import {
  buildActor,
  buildFinding,
  buildIteration,
  buildLabelEvent,
  buildPullState,
  getTimeBeforeNow,
  PREVIOUS_HEAD,
} from "#/test/support/pull-state.ts";
import { createInMemoryPull } from "./in-memory-pull.ts";

const buildAuthorOptions = (login, isFork, policy = {}) => ({
  snapshot: { author: buildActor(login), isFork },
  policy,
});

const buildLabelOptions = (login) => ({
  snapshot: { requests: [buildLabelEvent(login, "No-Review")] },
  policy: { skip_labels: ["no-review"] },
});

test.for([
  ["a writer", {}],
  ["a draft with `review_drafts`", { snapshot: { isDraft: true }, policy: { review_drafts: true } }],
  ["a skip label from a user without write access", buildLabelOptions("outsider")],
  ["a trusted author's fork", buildAuthorOptions("partner", true, { trusted_authors: ["partner"] })],
  ["a bot's branch", buildAuthorOptions("dependabot[bot]", false)],
  ["the App's own branch", buildAuthorOptions("tribunal[bot]", false)],
])("a review starts without a request for %s", ([, options]) => {
  expect(planIteration(buildPullState(options)).start?.triggers.trigger).toBe("change");
});

test.for([
  ["a draft", { snapshot: { isDraft: true } }, null],
  ["a pull request older than the connection", { connectedAt: getTimeBeforeNow(60) }, null],
  [
    "a skipped base branch",
    { snapshot: { baseRef: "release/1" }, policy: { skip_base_branches: ["release/**"] } },
    "skipped",
  ],
  ["a skipped author", buildAuthorOptions("renovate[bot]", false, { skip_authors: ["renovate"] }), "skipped"],
  ["a writer's skip label", buildLabelOptions("colleague"), "skipped"],
  ["an untrusted author's fork", buildAuthorOptions("outsider", true), "action_required"],
  ["a bot's fork", buildAuthorOptions("dependabot[bot]", true), "action_required"],
  ["`trigger: on-request`", { policy: { trigger: "on-request" } }, "action_required"],
])("no review starts without a request for %s", ([, options, conclusion]) => {
  const pullState = buildPullState(options);
  expect(planIteration(pullState).start).toBeNull();
  expect(computeOwnCheck(pullState, evaluatePull(pullState))).toEqual(
    conclusion && expect.objectContaining({ conclusion }),
  );
});

test.for([
  ["stops an automatic review", "change", "The policy skips this label"],
  ["does not stop a requested review", "request", undefined],
])("a skip label %s", ([, trigger, expectedReason]) => {
  const triggers = { trigger, full: false, requests: [], messages: [], asks: [] };
  const iterations = [buildIteration({ status: "running", triggers })];
  const pullState = buildPullState({ ...buildLabelOptions("colleague"), history: { iterations } });
  expect(listInvolvedLogins(pullState)).toContain("colleague");
  expect(planIteration(pullState).stop?.reason).toBe(expectedReason);
  expect(planIteration(pullState).start).toBeNull();
});

test.for([
  ["a P0 finding", "complete", [buildFinding({ severity: "P0" })], "failure", "neutral"],
  ["an incomplete review", "incomplete", [], "action_required", "neutral"],
  ["a clean review", "complete", [], "success", "success"],
])(
  "`blocking_check` determines the posted conclusion for %s",
  ([, status, findings, ...expectedConclusions]) => {
    const conclusions = [true, false].map((isBlockingCheck) => {
      const history = { iterations: [buildIteration({ status })], findings };
      const pullState = buildPullState({ policy: { blocking_check: isBlockingCheck }, history });
      const ownCheck = computeOwnCheck(pullState, evaluatePull(pullState));
      return computeCheckWrites(pullState, ownCheck, [])[0].write.conclusion;
    });
    expect(conclusions).toEqual(expectedConclusions);
  },
);

test.for([
  ["a writer's request label", "colleague", "label", "tribunal:review", "request"],
  ["a writer's request to a listed user", "author", "user", "review-account", "request"],
  ["a writer's request to a listed team", "author", "team", "reviewers", "request"],
  ["a triager's request label", "triager", "label", "tribunal:review", undefined],
  ["another label", "colleague", "label", "bug", undefined],
  ["a request to another user", "author", "user", "colleague", undefined],
])(
  "with `trigger: on-request`, only a configured request from a writer starts a review: %s",
  ([, login, kind, name, trigger]) => {
    const pull = createInMemoryPull([], {
      policy: { trigger: "on-request", request_users: ["review-account"], request_teams: ["acme/reviewers"] },
      snapshot: { requests: [{ ...buildLabelEvent(login, name), kind }] },
      history: {},
    });
    expect(pull.planStart()?.triggers.trigger).toBe(trigger);
  },
);

test("a draft is reviewed once it is ready, and a backlog pull request after a push", () => {
  const readyDraftState = buildPullState({ pull: { isDraft: true } });
  const pushedBacklogState = buildPullState({
    connectedAt: getTimeBeforeNow(60),
    pull: { head: PREVIOUS_HEAD },
  });
  expect(
    [readyDraftState, pushedBacklogState].map((pullState) => planIteration(pullState).start.triggers.trigger),
  ).toEqual(["change", "change"]);
});
