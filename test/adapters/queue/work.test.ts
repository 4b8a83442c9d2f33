import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startJobs } from "#/lib/adapters/queue/index.ts";
import { scheduleProbeRetry } from "#/lib/adapters/queue/outage.ts";
import { createTestDatabaseEnv, openDatabaseFromEnv } from "#/test/support/database.ts";
import {
  createJobsFixture,
  createLatch,
  getDateInOneHour,
  SHORT_TIMER_OPTIONS,
  silentLogger,
  waitUntil,
  waitUntilIdle,
} from "./harness.ts";

const jobsFixture = createJobsFixture(SHORT_TIMER_OPTIONS);

test("total and per-group concurrency are limited, and a full group does not block other groups", async () => {
  const { open, openPromise } = createLatch();
  const startedKeys: number[] = [];
  for (const key of [11, 12, 13, 14, 21, 31]) {
    await jobsFixture.jobs.enqueue(jobsFixture.database.db, "iterate", key, {
      groupId: Math.floor(key / 10),
    });
  }
  await jobsFixture.jobs.startWorker("iterate", { concurrency: 3, groupConcurrency: 2 }, async (key) => {
    startedKeys.push(key);
    await openPromise;
  });
  await waitUntil(() => expect(startedKeys.toSorted()).toEqual([11, 12, 21]));
  open();
  await waitUntilIdle(jobsFixture.jobs);
  expect(startedKeys.sort()).toEqual([11, 12, 13, 14, 21, 31]);
});

test("a job that throws is retried until it succeeds", async () => {
  let runCount = 0;
  await jobsFixture.jobs.startWorker("sync", { concurrency: 1 }, async () => {
    if (++runCount < 3) throw new Error("The attempt failed");
  });
  await jobsFixture.jobs.enqueue(jobsFixture.database.db, "sync", 1);
  await waitUntil(() => expect(runCount).toBe(3));
  await waitUntilIdle(jobsFixture.jobs);
  expect((await jobsFixture.database.executeSql("select from pgboss.job")).rows).toHaveLength(0);
});

test("a retry that is backing off does not delay a newer enqueue", async () => {
  const { db, executeSql } = jobsFixture.database;
  let runCount = 0;
  await jobsFixture.jobs.enqueue(db, "sync", 1);
  await executeSql(`update pgboss.job set data = '{"failures": 30}'`);
  await jobsFixture.jobs.startWorker("sync", { concurrency: 1 }, async () => {
    if (++runCount === 1) await jobsFixture.jobs.enqueue(db, "sync", 1);
    throw new Error("still failing");
  });
  await waitUntilIdle(jobsFixture.jobs);
  expect(runCount).toBe(2);

  await jobsFixture.jobs.enqueue(db, "sync", 1);
  await waitUntilIdle(jobsFixture.jobs);
  expect(runCount).toBe(3);
});

test("during an outage one job at a time is retried early, and the first success ends the backoff of all jobs", async () => {
  const { db, executeSql } = jobsFixture.database;
  const HOUR_MS = 3_600_000;
  const failureAgesByKey = {
    1: [60_000, HOUR_MS],
    2: [90_000, HOUR_MS],
    3: [30_000, HOUR_MS],
    4: [120_000, 24 * HOUR_MS],
    6: [150_000, HOUR_MS],
  };
  const ISOLATED_KEY = "6";
  for (const [key, [msSinceLastFailure, msSinceFirstFailure]] of Object.entries(failureAgesByKey)) {
    await jobsFixture.jobs.enqueue(db, "sync", Number(key), { dueAt: getDateInOneHour() });
    const jobData = {
      failures: 12,
      crashes: key === ISOLATED_KEY ? 2 : 0,
      failedAt: Date.now() - msSinceLastFailure,
      failingSince: Date.now() - msSinceFirstFailure,
    };
    await executeSql(
      `update pgboss.job set data = '${JSON.stringify(jobData)}' where singleton_key = '${key}'`,
    );
  }
  await jobsFixture.jobs.enqueue(db, "sync", 5, { dueAt: getDateInOneHour() });
  const keys: number[] = [];
  await scheduleProbeRetry(db, "sync");
  await jobsFixture.jobs.startWorker("sync", { concurrency: 4 }, async (key) => {
    if (keys.push(key) === 1) throw new Error("still down");
  });

  await waitUntil(() => expect(keys).toHaveLength(6));
  expect(keys.slice(0, 2)).toEqual([2, 1]);
  expect(keys.slice(2).sort()).toEqual([2, 3, 4, 6]);
});

test("stop aborts the handlers, waits for them, and leaves their jobs due", async () => {
  const events: string[] = [];
  await jobsFixture.jobs.startWorker("iterate", { concurrency: 2 }, async (key, signal) => {
    events.push("started");
    await once(signal, "abort");
    await jobsFixture.database.executeSql("select 1");
    events.push("cleaned up");
    if (key === 2) throw signal.reason;
  });
  for (const key of [1, 2]) await jobsFixture.jobs.enqueue(jobsFixture.database.db, "iterate", key);
  await waitUntil(() => expect(events).toHaveLength(2));
  await jobsFixture.jobs.stop();
  expect(events).toEqual(["started", "started", "cleaned up", "cleaned up"]);
  const dueJobsResult = await jobsFixture.database.executeSql(
    "select from pgboss.job where state = 'created' and start_after <= now()",
  );
  expect(dueJobsResult.rows).toHaveLength(2);

  const keys: number[] = [];
  jobsFixture.jobs = await startJobs(jobsFixture.database, silentLogger);
  await jobsFixture.jobs.startWorker("iterate", { concurrency: 1 }, async (key) => void keys.push(key));
  await waitUntilIdle(jobsFixture.jobs);
  expect(keys.sort()).toEqual([1, 2]);
});

test("a worker that is presumed dead is aborted, and its job is retried", async () => {
  const signals: AbortSignal[] = [];
  await jobsFixture.jobs.startWorker("iterate", { concurrency: 1 }, async (_key, signal) => {
    if (signals.push(signal) === 1) await once(signal, "abort");
  });
  await jobsFixture.jobs.enqueue(jobsFixture.database.db, "iterate", 1);
  await waitUntil(() => expect(signals).toHaveLength(1));
  await jobsFixture.database.executeSql("update pgboss.job set state = 'retry'");
  await waitUntilIdle(jobsFixture.jobs);
  expect(signals.map((signal) => signal.aborted)).toEqual([true, false]);
});

test("the job of a killed worker is retried", async () => {
  const env = await createTestDatabaseEnv();
  const scriptPath = join(import.meta.dirname, "hanging-worker.ts");
  const workerProcess = spawn(process.execPath, [scriptPath, JSON.stringify(env)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  await once(workerProcess.stdout, "data");
  workerProcess.kill("SIGKILL");
  await once(workerProcess, "exit");

  const database = await openDatabaseFromEnv(env);
  await database.executeSql("update pgboss.job set heartbeat_on = heartbeat_on - interval '10 seconds'");
  const jobs = await startJobs(database, silentLogger, SHORT_TIMER_OPTIONS);
  onTestFinished(() => jobs.stop().then(database.close));
  const keys: number[] = [];
  await jobs.startWorker("iterate", { concurrency: 1 }, async (key) => void keys.push(key));
  await waitUntil(() => expect(keys).toEqual([7]));
  await waitUntilIdle(jobs);
  expect(keys).toEqual([7]);
});
