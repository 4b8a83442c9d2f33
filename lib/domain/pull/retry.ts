import type { IterationSummary } from "#/lib/domain/records/pull-history.ts";
import type { PullState } from "./pull-state.ts";
import { isAtHead, isFinished } from "./review-status.ts";

/** `hasRecovered` is true once a probe, sent no earlier than `probeAt`, has succeeded. */
export type PendingRetry = { probeAt: Date; hasRecovered: boolean };

/** No retry runs during an outage, so the later delays apply to a review that fails while probes succeed. */
const RETRY_DELAYS_SECONDS = [10, 10, 120, 600, 1800];

/**
 * Returns the delay before the next automatic retry. Null if one of `failures` is not transient (the stored key
 * `passing`), or the retries are exhausted.
 */
export function getRetryDelaySeconds(attemptCount: number, failures: { passing: boolean }[]): number | null {
  return failures.every(({ passing }) => passing) ? (RETRY_DELAYS_SECONDS[attemptCount - 1] ?? null) : null;
}

export function findPendingRetry(pullState: Pick<PullState, "history" | "snapshot">): PendingRetry | null {
  const finishedIterations = pullState.history.iterations.filter(isFinished);
  const isFailedAttempt = (iteration: IterationSummary): boolean =>
    iteration.status === "incomplete" && isAtHead(iteration, pullState);
  const failedAttempts = finishedIterations.slice(
    finishedIterations.findLastIndex((iteration) => !isFailedAttempt(iteration)) + 1,
  );
  const lastAttempt = failedAttempts.at(-1);
  const delaySeconds =
    lastAttempt?.outcome && getRetryDelaySeconds(failedAttempts.length, lastAttempt.outcome.failures);
  if (!delaySeconds || !lastAttempt.endedAt) return null;
  return {
    probeAt: new Date(lastAttempt.endedAt.getTime() + delaySeconds * 1000),
    hasRecovered: lastAttempt.recoveredAt !== null,
  };
}
