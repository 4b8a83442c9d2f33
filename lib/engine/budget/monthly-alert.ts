import { type Budget, formatDollars } from "./admission.ts";

export const MONTHLY_LIMIT_WEBHOOK_EVENT = "monthly_limit_threshold_reached";

export type MonthlyAlert = { percent: 80 | 100; messageLines: string[] };

/**
 * Returns the highest threshold that `spentMicroDollars` has reached, or null. A call is rejected before spending
 * exceeds `limitMicroDollars`, so `hasRejectedCall` counts as 100%.
 */
export function findMonthlyAlert(
  { spentMicroDollars, limitMicroDollars }: Pick<Budget, "spentMicroDollars" | "limitMicroDollars">,
  hasRejectedCall: boolean,
): MonthlyAlert | null {
  const spendingSummary = `${formatDollars(spentMicroDollars)} of ${formatDollars(limitMicroDollars)} is spent.`;
  if (hasRejectedCall || spentMicroDollars >= limitMicroDollars) {
    const hint = "Reviews wait until next month, or until the instance's owner raises max_usd_per_month.";
    return { percent: 100, messageLines: [`The limit is reached: ${spendingSummary}`, hint] };
  }
  if (100 * spentMicroDollars < 80 * limitMicroDollars) return null;
  return { percent: 80, messageLines: [`80% of the limit is used: ${spendingSummary}`] };
}
