import pino from "pino";
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from "vitest";
import type { Database } from "#/db/database.ts";
import { type JobQueue, startJobs } from "#/lib/adapters/queue/index.ts";
import { openTestDatabase } from "#/test/support/database.ts";

export const silentLogger = pino({ level: "silent" });
export const SHORT_TIMER_OPTIONS = {
  pollIntervalMs: 50,
  heartbeatIntervalMs: 100,
  initialRetryDelayMs: 50,
  probeIntervalMs: 500,
  supervisionIntervalSeconds: 1,
};
export const getDateInOneHour = () => new Date(Date.now() + 3_600_000);
export const waitUntil = (assertCondition: () => unknown) =>
  vi.waitFor(assertCondition, { timeout: 40_000, interval: 10 });
export const waitUntilIdle = (jobs: JobQueue) =>
  waitUntil(async () => expect(await jobs.isIdle()).toBe(true));

export function createLatch() {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { open: () => resolve(), openPromise: promise };
}

/** Gives each test in the file a started, empty job queue. */
export function createJobsFixture(timerOptions = {}) {
  const jobsFixture = {} as { database: Database; jobs: JobQueue };
  beforeAll(async () => {
    jobsFixture.database = await openTestDatabase();
  });
  beforeEach(async () => {
    jobsFixture.jobs = await startJobs(jobsFixture.database, silentLogger, timerOptions);
  });
  afterEach(async () => {
    await jobsFixture.jobs.stop();
    await jobsFixture.database.executeSql("delete from pgboss.job");
  });
  afterAll(() => jobsFixture.database.close());
  return jobsFixture;
}
