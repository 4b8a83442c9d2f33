import { expect, test } from "vitest";
import { sortByRisk } from "#/lib/domain/diff/risk.ts";
import { decidePartStart } from "#/lib/engine/panel/schedule-parts.ts";

const DEFAULT_CONDITIONS = {
  cost: { stageCost: 10, totalCost: 70, spentCost: 0, reservationMargin: 5 },
  runningPartCount: 0,
  isFirst: false,
  isStarted: false,
  isMeasured: true,
};

test.each([
  [{ availableBudget: 75, runningPartCount: 2 }, "start"],
  [{ availableBudget: 74, runningPartCount: 1 }, "wait"],
  [{ availableBudget: 74 }, "stop"],
  [{ availableBudget: 35, isFirst: true }, "start"],
  [{ availableBudget: 34, isFirst: true }, "stop"],
  [{ availableBudget: 1, isFirst: true, isMeasured: false }, "start"],
  [{ availableBudget: 0, isStarted: true }, "start"],
])("decidePartStart with %o returns %s", (conditions, expected) => {
  expect(decidePartStart({ ...DEFAULT_CONDITIONS, ...conditions })).toBe(expected);
});

test("parts are sorted by their riskiest file, and then by their mean risk", () => {
  const parts = [
    ["docs/auth.md", "test/login.test.ts"],
    ["src/cart.test.ts", "src/cart.ts"],
    ["src/author.ts", "src/list.ts"],
    ["README.md", "src/auth/check.ts"],
    ["infra/main.tf", "src/util.ts"],
  ].map((paths, index) => ({ index, files: paths.map((path) => ({ path, characterCount: 100 })) }));

  const sortedParts = sortByRisk(parts, (path) => path.startsWith("infra/"));
  expect(sortedParts.map(({ index }) => index)).toEqual([4, 3, 2, 1, 0]);
});
