import { expect, onTestFinished, test, vi } from "vitest";
import { computeBackoffMs, parseRetryAfterMs } from "#/lib/concurrency/backoff.ts";

test("backoff doubles from the initial delay up to the maximum", () => {
  const delaysMs = [0, 1, 2, 3, 5000].map((failureCount) => computeBackoffMs(failureCount, 1000, 5000));
  expect(delaysMs).toEqual([1000, 2000, 4000, 5000, 5000]);
});

test.each([
  ["30", 30_000],
  [0, 0],
  ["-5", 0],
  ["Thu, 01 Jan 2026 00:01:00 GMT", 60_000],
  ["Wed, 31 Dec 2025 00:00:00 GMT", 0],
  ["soon", undefined],
  ["Infinity", undefined],
  ["", undefined],
  [null, undefined],
])("Retry-After %j is a delay of %s ms", (header, expectedMs) => {
  const nowSpy = vi.spyOn(Date, "now").mockReturnValue(Date.UTC(2026, 0, 1));
  onTestFinished(() => nowSpy.mockRestore());
  expect(parseRetryAfterMs(header)).toBe(expectedMs);
});
