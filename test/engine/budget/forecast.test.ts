import { expect, test } from "vitest";
import { computeCostForecast, computePullRate } from "#/lib/engine/budget/forecast.ts";

const now = new Date("2027-01-31T00:00:00Z");
const buildPastDates = (...agesInDays) =>
  agesInDays.map((dayCount) => new Date(now.getTime() - dayCount * 86_400_000));

test.each([
  [[1, 29, 31], false, { opened: 2, days: 30 }],
  [[1, 29, 31], true, { opened: 2, days: 30 }],
  [[1, 2, 5], false, { opened: 3, days: 30 }],
  [[1, 2, 5], true, { opened: 3, days: 5 }],
  [[0, 0], true, { opened: 2, days: 1 }],
  [[], false, { opened: 0, days: 30 }],
])(
  "computePullRate counts pull requests opened %j days ago, with isTruncated %s",
  (agesInDays, isTruncated, expectedRate) => {
    expect(computePullRate(buildPastDates(...agesInDays), { isTruncated, now })).toEqual(expectedRate);
  },
);

test("the monthly forecast is the pull request count times the mean review cost, within the minimum and maximum", () => {
  expect(computeCostForecast({ opened: 100, days: 10 }, [1, 2, 6])).toMatchObject({
    pullsPerMonth: 300,
    perMonth: 900,
    low: 300,
    high: 1800,
  });
  expect(computeCostForecast({ opened: 100, days: 10 }, [])).toBeNull();
});
