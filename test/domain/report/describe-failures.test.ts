import { expect, test } from "vitest";
import { describeFailures } from "#/lib/domain/report/finding-text.ts";
import { describeBudgetRejection } from "#/lib/engine/budget/admission.ts";
import { BudgetError } from "#/lib/engine/budget/budget-error.ts";

const REVIEW_BUDGET = {
  scope: "one review",
  limitMicroDollars: 50_000,
  spentMicroDollars: 0,
  reservedMicroDollars: 0,
  renewsAt: null,
};
const buildBudgetFailure = (role, reason, retryAt = null) => ({ role, reason, retryAt, isOverBudget: true });

test("failures are grouped into one line per spending limit or other cause", () => {
  const lines = describeFailures([
    buildBudgetFailure("panel", describeBudgetRejection(900_000, REVIEW_BUDGET, "part")),
    buildBudgetFailure("robustness", new BudgetError(80_000, REVIEW_BUDGET, 20_000).message),
    buildBudgetFailure("spec", new BudgetError(70_000, REVIEW_BUDGET).message),
    buildBudgetFailure("judge", "The monthly limit was reached.", "2026-02-01T00:00:00.000Z"),
    { role: "critic", reason: "The model refused.", retryAt: null },
  ]);
  expect(lines).toEqual([
    expect.stringMatching(/^The spending limit .* \(Correctness, Panel, Spec\)$/),
    "The monthly limit was reached. (Judge)",
    "The model refused. (Critic)",
  ]);
});

test("provider errors that differ only in their request id are grouped into one line", () => {
  const failures = ["critic", "judge"].map((role) => ({
    role,
    reason: `The credential was refused. (403 [key] (request_id: ${role}-4f2a))`,
    retryAt: null,
  }));
  expect(describeFailures(failures, (reason) => reason)).toEqual([`${failures[1].reason} (Critic, Judge)`]);
});
