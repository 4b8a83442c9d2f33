import { expect, test } from "vitest";
import { findMonthlyAlert } from "#/lib/engine/budget/monthly-alert.ts";

test.each([
  [79_999_999, false, undefined],
  [80_000_000, false, 80],
  [99_999_999, false, 80],
  [100_000_000, false, 100],
  [99_700_000, true, 100],
])(
  "spending %i micro-dollars of a $100 limit with hasRejectedCall %s reaches the alert threshold %s",
  (spentMicroDollars, hasRejectedCall, expectedPercent) => {
    expect(findMonthlyAlert({ spentMicroDollars, limitMicroDollars: 100e6 }, hasRejectedCall)?.percent).toBe(
      expectedPercent,
    );
  },
);
