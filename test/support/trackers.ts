import { expect, onTestFinished } from "vitest";

/**
 * Awaits `fakePromise`, and closes that fake tracker after the test. The test fails if the fake recorded a violation.
 */
export async function registerTrackerCleanup<Fake extends { close(): void; violations: string[] }>(
  fakePromise: Promise<Fake>,
) {
  const fake = await fakePromise;
  onTestFinished(() => {
    fake.close();
    expect(fake.violations).toEqual([]);
  });
  return fake;
}
