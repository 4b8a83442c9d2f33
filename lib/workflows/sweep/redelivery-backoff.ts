import type { OutageTimes } from "#/db/queries/missed-deliveries.ts";

export const MIN_REDELIVERY_DELAY_MS = 5_000;
const MAX_REDELIVERY_DELAY_MS = 15 * 60_000;

/**
 * Returns the time of the next redelivery to an unreachable webhook URL, in epoch milliseconds. The delay is half of
 * the time from `firstFailedAt` to `lastRequestedAt`, so it grows exponentially.
 */
export function getNextRedeliveryTime({ firstFailedAt, lastRequestedAt }: OutageTimes): number {
  if (!firstFailedAt || !lastRequestedAt) return 0;
  const delayMs = Math.max(
    (lastRequestedAt.getTime() - firstFailedAt.getTime()) / 2,
    MIN_REDELIVERY_DELAY_MS,
  );
  return lastRequestedAt.getTime() + Math.min(delayMs, MAX_REDELIVERY_DELAY_MS);
}
