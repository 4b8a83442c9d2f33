import { expect, test } from "vitest";
import {
  decideAdmission,
  describeBudgetRejection,
  listSpendingWarnings,
} from "#/lib/engine/budget/admission.ts";

const buildBudget = (spentMicroDollars: number, reservedMicroDollars = 0, scope = "one review") => ({
  scope,
  limitMicroDollars: 1e6,
  spentMicroDollars,
  reservedMicroDollars,
  renewsAt: null,
});

test("a call is admitted up to the exact limit in micro-dollars", () => {
  expect(decideAdmission(400_000, [buildBudget(600_000)]).kind).toBe("admit");
  expect(decideAdmission(400_001, [buildBudget(600_000)]).kind).toBe("reject");
});

test("a call that is blocked only by reservations waits", () => {
  expect(decideAdmission(400_000, [buildBudget(0, 600_001)]).kind).toBe("wait");
});

test("any one budget can reject a call, even if another is blocked only by reservations", () => {
  const monthlyBudget = buildBudget(999_000, 0, "one month");

  expect(decideAdmission(4_000, [buildBudget(0, 1e6), monthlyBudget])).toEqual({
    kind: "reject",
    budget: monthlyBudget,
  });
});

test("a rejection message states the limit, the amount spent and the call's maximum cost", () => {
  expect(describeBudgetRejection(1e6, buildBudget(1_200))).toBe(
    "The spending limit of $1.00 for one review was reached: $0.0012 is spent, and the next call could cost $1.00.",
  );
});

test("a spending warning starts at 80% of the limit", () => {
  expect(listSpendingWarnings([buildBudget(799_999), buildBudget(800_000, 0, "one month")])).toEqual([
    "80% of the spending limit for one month is used.",
  ]);
});
