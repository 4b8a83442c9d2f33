/** `opened` is the number of pull requests opened in a period of `days` days. The keys are stored as JSON. */
export type PullRate = { opened: number; days: number };

export type Forecast = PullRate & {
  pullsPerMonth: number;
  /** The number of reviews in the cost sample. */
  reviews: number;
  /**
   * The mean cost per review, in the unit of the input costs. `perMonth` is the monthly cost at that mean, and `low`
   * and `high` are the monthly costs if every review costs the minimum or the maximum. The keys are API fields.
   */
  perReview: number;
  perMonth: number;
  low: number;
  high: number;
};

const DAYS_PER_MONTH = 30;
const DAY_MS = 24 * 60 * 60_000;

/** If `creationTimes` is truncated to less than a month, `days` is only the period that it covers. */
export function computePullRate(
  creationTimes: Date[],
  { isTruncated, now }: { isTruncated: boolean; now: Date },
): PullRate {
  const agesInDays = creationTimes.map((creationTime) => (now.getTime() - creationTime.getTime()) / DAY_MS);
  const openedCount = agesInDays.filter((ageInDays) => ageInDays <= DAYS_PER_MONTH).length;
  const isFullMonth = !isTruncated || openedCount < agesInDays.length;
  return {
    opened: openedCount,
    days: isFullMonth ? DAYS_PER_MONTH : Math.max(Math.round(Math.max(...agesInDays) * 10) / 10, 1),
  };
}

export function computeCostForecast(pullRate: PullRate, costs: number[]): Forecast | null {
  if (costs.length === 0) return null;
  const pullsPerMonth = Math.round((pullRate.opened / pullRate.days) * DAYS_PER_MONTH);
  const costPerReview = costs.reduce((sum, cost) => sum + cost) / costs.length;
  return {
    ...pullRate,
    pullsPerMonth,
    reviews: costs.length,
    perReview: costPerReview,
    perMonth: costPerReview * pullsPerMonth,
    low: Math.min(...costs) * pullsPerMonth,
    high: Math.max(...costs) * pullsPerMonth,
  };
}
