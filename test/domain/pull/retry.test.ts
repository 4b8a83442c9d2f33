import { expect, test } from "vitest";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import { buildIteration } from "#/test/support/pull-state.ts";
import { createInMemoryPull } from "./in-memory-pull.ts";

function buildFailedAttempt({ role = "judge", passing: isTransient = true } = {}) {
  const failures = [{ part: 1, role, reason: "The model failed.", retryAt: null, passing: isTransient }];
  return { status: "incomplete", outcome: { ...buildIteration().outcome, failures } };
}

test.for(
  ["standards", "critic", "judge"].flatMap((role) => [
    { role, passing: true, pattern: "Review incomplete.*\\(ROLE\\).*so will Tribunal by itself" },
    { role, passing: false, pattern: "Review incomplete.*needs attention.*\\(ROLE\\)" },
  ]),
)(
  "a failure of $role (transient: $passing) posts no review and no passing check",
  ({ pattern, ...failure }) => {
    const pull = createInMemoryPull([], { iteration: buildFailedAttempt(failure) });

    expect([pull.listReviewStates(), pull.getCheck().conclusion]).toEqual([[], "action_required"]);
    expect(pull.getSummary()).toMatch(new RegExp(pattern.replace("ROLE", formatRoleName(failure.role)), "s"));
    expect(pull.getSummary()).not.toContain("No open issues");
    expect(pull.listAttentionTexts()).toEqual(failure.passing ? [] : ["The review could not be completed."]);
    expect(evaluatePull(pull.getState()).reviewStatus).toMatchObject({
      verdict: "INCOMPLETE",
      decision: "COMMENT",
    });
  },
);

test("an incomplete review posts its partial findings", () => {
  const pull = createInMemoryPull(["P0"], { iteration: buildFailedAttempt() });
  expect([pull.listReviewStates(), pull.getCheck().conclusion]).toEqual([
    ["CHANGES_REQUESTED"],
    "action_required",
  ]);
  expect(pull.getLastReview().body).toContain("there may be more findings");
});

test("a transient failure is retried after each successful probe, at most five times", () => {
  const probedAttempt = { ...buildFailedAttempt(), recoveredAt: new Date() };
  expect(createInMemoryPull([], { iteration: buildFailedAttempt() }).planStart()).toBeNull();
  const pull = createInMemoryPull([], { iteration: probedAttempt });

  for (let retryCount = 0; retryCount < 5; retryCount++) pull.finishIteration(probedAttempt);

  expect([pull.planStart(), pull.listReviewStates()]).toEqual([null, []]);
  expect(pull.getSummary()).toContain("needs attention");
});

test("an incomplete review is escalated again after a pause and a resume", async () => {
  const pull = createInMemoryPull([], { iteration: buildFailedAttempt({ passing: false }) });

  await pull.submitAction("maintainer", { kind: "pause" });
  expect(pull.listAttentionTexts()).toEqual([]);

  await pull.submitAction("maintainer", { kind: "resume" });
  expect(pull.listAttentionTexts()).toEqual(["The review could not be completed."]);
});
