import { type Model, type ModelCall, ModelError, type ModelResponse } from "#/lib/adapters/model/model.ts";
import { sleep } from "#/lib/concurrency/sleep.ts";

type FailureType = "rate_limit" | "overload" | "other";

/** With the default backoff, the retries of an overload take three minutes. A billed failure counts as `other`. */
const MAX_RETRY_COUNTS: Record<FailureType, number> = { rate_limit: 60, overload: 8, other: 3 };
const MAX_RETRY_WAIT_MS = 15 * 60_000;

/** Retries `call` after a transient error, at the error's `retryAt`. `onThrottled` is called before a long wait. */
export async function callModelWithRetry(
  model: Model,
  call: ModelCall,
  onThrottled: () => void,
): Promise<ModelResponse> {
  const retryCounts: Record<FailureType, number> = { rate_limit: 0, overload: 0, other: 0 };
  let failureType: FailureType = "other";
  let totalWaitMs = 0;
  for (;;) {
    let hasStarted = false;
    try {
      return await model({
        ...call,
        retryCount: retryCounts[failureType],
        onStart(usage) {
          hasStarted = true;
          call.onStart?.(usage);
        },
      });
    } catch (error) {
      if (!(error instanceof ModelError && error.kind === "transient")) throw error;
      const { code, retryAt } = error;
      failureType = !hasStarted && (code === "rate_limit" || code === "overload") ? code : "other";
      const waitMs = Math.max((retryAt?.getTime() ?? 0) - Date.now(), 0);
      retryCounts[failureType] += 1;
      totalWaitMs += waitMs;
      if (retryCounts[failureType] > MAX_RETRY_COUNTS[failureType] || totalWaitMs > MAX_RETRY_WAIT_MS)
        throw error;
      if (failureType !== "other") onThrottled();
      await sleep(waitMs, call.signal);
    }
  }
}
