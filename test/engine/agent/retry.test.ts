import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ModelError } from "#/lib/adapters/model/model.ts";
import { DEFAULT_BACKOFF, withSharedPause } from "#/lib/adapters/model/shared-pause.ts";
import { callModelWithRetry } from "#/lib/engine/agent/retry.ts";
import { buildModelCall } from "#/test/adapters/model/fixtures.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const createTransientError = (code, waitMs?) =>
  new ModelError("transient", "Failed", { code, retryAt: waitMs ? new Date(Date.now() + waitMs) : null });

/** Runs one call for each of `modelIds` with the default backoff. `findError` returns the error of each request. */
async function runCalls(modelIds, findError) {
  const requests = [];
  const callModel = withSharedPause(async (call) => {
    requests.push({ model: call.request.model, sentAtMs: Date.now() });
    const error = findError(call, requests.length);
    if (error) throw error;
    return {};
  }, DEFAULT_BACKOFF);
  const resultsPromise = Promise.allSettled(
    modelIds.map((id) => callModelWithRetry(callModel, buildModelCall({ model: id }), () => {})),
  );
  await vi.runAllTimersAsync();
  return { requests, statuses: (await resultsPromise).map(({ status }) => status) };
}

test.each([
  ["overload", false, 9, 183],
  ["rate_limit", false, 20, 843],
  [undefined, false, 4, 7],
  ["overload", true, 4, 7],
])(
  "a persistent error with code %s (billed: %s) gets %i attempts in at least %i s",
  async (code, isBilled, attemptCount, minElapsedSeconds) => {
    const { requests, statuses } = await runCalls(["a"], ({ onStart }) => {
      if (isBilled) onStart({});
      return createTransientError(code);
    });

    expect([statuses, requests.length]).toEqual([["rejected"], attemptCount]);
    expect(requests.at(-1).sentAtMs).toBeGreaterThanOrEqual(minElapsedSeconds * 1000);
    expect(requests.at(-1).sentAtMs).toBeLessThanOrEqual(minElapsedSeconds * 1250);
  },
);

test("30 concurrent calls finish on a key that allows one request a minute, and none is sent during a pause", async () => {
  let nextAllowedAtMs = 0;
  const { requests, statuses } = await runCalls(Array(30).fill("a"), () => {
    if (Date.now() < nextAllowedAtMs) return createTransientError("rate_limit", nextAllowedAtMs - Date.now());
    nextAllowedAtMs = Date.now() + 60_000;
  });

  expect(statuses).toEqual(Array(30).fill("fulfilled"));
  // Without the shared pause, every waiting call would be sent in every minute, for 465 requests.
  expect(requests.length).toBeLessThan(120);
});

test("after a pause, calls resume at different times, and another model is not paused", async () => {
  const sendTimesByModel = { a: [], b: [] };
  const callModel = withSharedPause(async ({ request }) => {
    sendTimesByModel[request.model].push(Date.now());
    if (Date.now() === 0 && request.model === "a") throw createTransientError("rate_limit", 40_000);
  }, DEFAULT_BACKOFF);
  await expect(callModel(buildModelCall({ model: "a" }))).rejects.toMatchObject({
    retryAt: new Date(40_000),
  });
  const randomSpy = vi.spyOn(Math, "random").mockReturnValueOnce(0.1).mockReturnValueOnce(0.9);
  const callPromises = ["a", "a", "b"].map((id) => callModel(buildModelCall({ model: id })));
  randomSpy.mockRestore();
  await vi.runAllTimersAsync();
  await Promise.all(callPromises);

  expect(sendTimesByModel).toEqual({ a: [0, 41_000, 49_000], b: [0] });
});
