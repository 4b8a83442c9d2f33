import { computeBackoffMs } from "#/lib/concurrency/backoff.ts";
import { sleep } from "#/lib/concurrency/sleep.ts";
import { type Model, ModelError } from "./model.ts";

/** The delay after a transient error that has no `retry-after` header. */
export type BackoffOptions = { initialMs: number; maxMs: number };

export const DEFAULT_BACKOFF: BackoffOptions = { initialMs: 1_000, maxMs: 60_000 };

/** The largest jitter, as a fraction of the pause. */
const MAX_JITTER_FRACTION = 0.25;

/**
 * Sets `retryAt` on every transient error. After a rate limit or an overload, all calls to that model wait until
 * then. Each call adds random jitter, so that the first one to be rejected again pauses the others.
 */
export function withSharedPause(model: Model, { initialMs, maxMs }: BackoffOptions): Model {
  const pausesByModel = new Map<string, { endsAt: number; durationMs: number }>();

  async function waitForPause(modelId: string, signal: AbortSignal): Promise<void> {
    const jitterFraction = Math.random() * MAX_JITTER_FRACTION;
    for (;;) {
      const { endsAt = 0, durationMs = 0 } = pausesByModel.get(modelId) ?? {};
      const waitMs = Math.round(endsAt + jitterFraction * durationMs) - Date.now();
      if (waitMs <= 0) return;
      await sleep(waitMs, signal);
    }
  }

  return async (call) => {
    const modelId = call.request.model;
    await waitForPause(modelId, call.signal);
    return model(call).catch((error: unknown) => {
      if (!(error instanceof ModelError && error.kind === "transient")) throw error;
      const now = Date.now();
      const endsAt =
        error.retryAt?.getTime() ?? now + computeBackoffMs(call.retryCount ?? 0, initialMs, maxMs);
      const affectsAllCalls = error.code === "rate_limit" || error.code === "overload";
      if (affectsAllCalls && endsAt > (pausesByModel.get(modelId)?.endsAt ?? 0))
        pausesByModel.set(modelId, { endsAt, durationMs: Math.max(endsAt - now, 0) });
      throw new ModelError("transient", error.message, { code: error.code, retryAt: new Date(endsAt) });
    });
  };
}
