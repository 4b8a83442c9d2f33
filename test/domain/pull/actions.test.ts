import { expect, test } from "vitest";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { buildLabelEvent } from "#/test/support/pull-state.ts";
import { buildAnchoredFinding, createInMemoryPull } from "./in-memory-pull.ts";

const ACTION_REASON = "Only staff reach it.";
const buildOverride = (decision) => ({ kind: "override", decision, reason: ACTION_REASON });
const buildRegrade = (severity, findingNumber = 1) => ({
  kind: "regrade",
  finding: findingNumber,
  severity,
  reason: ACTION_REASON,
});
const INCOMPLETE_REVIEW_OPTIONS = { iteration: { status: "incomplete" } };
const ADMIN_REQUIRED_ERROR = ["forbidden", "admin rights"];

const getReviewAndCheckState = (pull) => [pull.listReviewStates().at(-1), pull.getCheck().conclusion];

test.for([
  [
    "the author's override of a P0 to APPROVE",
    "author",
    buildOverride("APPROVE"),
    {},
    ...ADMIN_REQUIRED_ERROR,
  ],
  [
    "the author's override of a P0 to COMMENT",
    "author",
    buildOverride("COMMENT"),
    {},
    ...ADMIN_REQUIRED_ERROR,
  ],
  ["the author's regrade of a P0", "author", buildRegrade("P1"), {}, ...ADMIN_REQUIRED_ERROR],
  [
    "the author's dismissal of a P0",
    "author",
    { kind: "dismiss", finding: 1, reason: ACTION_REASON },
    {},
    ...ADMIN_REQUIRED_ERROR,
  ],
  [
    "an override to the current decision",
    "colleague",
    buildOverride("REQUEST_CHANGES"),
    {},
    "conflict",
    "already",
  ],
  ["a regrade of an unknown finding", "colleague", buildRegrade("P1", 7), {}, "conflict", "no finding F-7"],
  [
    "a confirmation of an incomplete review",
    "colleague",
    { kind: "confirm" },
    INCOMPLETE_REVIEW_OPTIONS,
    "conflict",
    "incomplete",
  ],
  [
    "a re-run during an iteration",
    "colleague",
    { kind: "rerun" },
    { iteration: { status: "running" } },
    "conflict",
    "already running",
  ],
])("%s is rejected", async ([, login, action, options, errorKind, expectedText]) => {
  const pull = createInMemoryPull(["P0"], options);
  await expect(pull.submitAction(login, action)).rejects.toEqual({
    kind: errorKind,
    text: expect.stringContaining(expectedText),
  });
});

test("an override replaces the confirmation, and only another writer can withdraw a blocking one", async () => {
  const pull = createInMemoryPull();
  await pull.submitAction("author", { kind: "confirm" });
  expect(pull.getSummary()).toContain("Confirmed by `author`.");

  await pull.submitAction("colleague", buildOverride("REQUEST_CHANGES"));
  expect([pull.listReviewStates(), pull.getCheck().conclusion]).toEqual([
    ["DISMISSED", "CHANGES_REQUESTED"],
    "failure",
  ]);
  expect(pull.getSummary()).not.toContain("Confirmed");

  await expect(pull.submitAction("author", buildOverride(null))).rejects.toMatchObject({ kind: "forbidden" });
  await pull.submitAction("colleague", buildOverride(null));
  expect(getReviewAndCheckState(pull)).toEqual(["APPROVED", "success"]);
  expect(pull.getLastReview().body).toContain("**Override withdrawn** by `colleague`");
});

test("an incomplete review passes only by the override of a writer other than the author", async () => {
  const pull = createInMemoryPull([], INCOMPLETE_REVIEW_OPTIONS);
  await expect(pull.submitAction("author", buildOverride("COMMENT"))).rejects.toMatchObject({
    kind: "forbidden",
  });

  await pull.submitAction("colleague", buildOverride("APPROVE"));

  expect(pull.getCheck()).toMatchObject({ conclusion: "success", title: "Overridden by colleague: APPROVE" });
  expect(pull.getLastReview().body).toContain("in place of an incomplete review");
});

test("an override persists across a re-run, unless the re-run raises a new P0", async () => {
  const pull = createInMemoryPull(["P1"]);
  await pull.submitAction("colleague", buildRegrade("P0"));
  expect(getReviewAndCheckState(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);

  await pull.submitAction("colleague", buildOverride("APPROVE"));
  await pull.submitAction("colleague", { kind: "rerun" });
  pull.finishIteration({ recheck: {} });
  expect(getReviewAndCheckState(pull)).toEqual(["APPROVED", "success"]);

  await pull.submitAction("colleague", { kind: "rerun" });
  pull.finishIteration({ recheck: {}, raisedFindings: [buildAnchoredFinding(2, "P0")] });
  expect(getReviewAndCheckState(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(pull.listReviewStates()).not.toContain("APPROVED");
});

test.for([
  ["the author's regrade of a P1", "P1", "author", buildRegrade("P2"), "F-1 went unfixed"],
  [
    "the author's dismissal of a P1",
    "P1",
    "author",
    { kind: "dismiss", finding: 1, reason: ACTION_REASON },
    "F-1 went unfixed",
  ],
  ["an override of a P0", "P0", "colleague", buildOverride("APPROVE"), "the review did not pass"],
])(
  "%s does not let the label merge without an approval",
  async ([, severity, login, action, unmetReason]) => {
    const pull = createInMemoryPull([severity], {
      policy: { merge: true },
      snapshot: {
        checks: [{ name: "build", state: "passed" }],
        requests: [buildLabelEvent("colleague", "auto-merge-allowed")],
      },
    });

    await pull.submitAction(login, action);

    expect(
      evaluatePull(pull.getState()).merge.conditions.filter(({ outcome }) => outcome !== "met"),
    ).toMatchObject([{ name: "Consent", reason: expect.stringContaining(unmetReason) }]);
    expect(pull.getSummary()).toContain(unmetReason);
  },
);
