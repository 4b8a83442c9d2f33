import { expect, onTestFinished, test, vi } from "vitest";
import { setting } from "#/db/schema/index.ts";
import { isPostgres } from "#/test/support/database.ts";
import { createJobsFixture, createLatch, getDateInOneHour, waitUntil, waitUntilIdle } from "./harness.ts";

const jobsFixture = createJobsFixture();

async function recordJobKeys(concurrency = 1) {
  const keys: number[] = [];
  await jobsFixture.jobs.startWorker("sync", { concurrency }, async (key) => void keys.push(key));
  return keys;
}

test("a job commits or rolls back with its transaction", async () => {
  const keys = await recordJobKeys();
  const rolledBackTransaction = jobsFixture.database.db.transaction(async (tx) => {
    await jobsFixture.jobs.enqueue(tx, "sync", 1);
    tx.rollback();
  });
  await expect(rolledBackTransaction).rejects.toThrow();
  await jobsFixture.database.db.transaction((tx) => jobsFixture.jobs.enqueue(tx, "sync", 2 ** 40));
  await waitUntilIdle(jobsFixture.jobs);
  expect(keys).toEqual([2 ** 40]);
});

test("concurrent enqueues of one key create one job", async () => {
  const enqueueSync = () =>
    jobsFixture.database.db.transaction((tx) => jobsFixture.jobs.enqueue(tx, "sync", 1));
  await Promise.all(Array.from({ length: 8 }, enqueueSync));
  expect(await jobsFixture.jobs.isIdle()).toBe(false);
  const keys = await recordJobKeys(4);
  await waitUntilIdle(jobsFixture.jobs);
  expect(keys).toEqual([1]);
});

test("enqueues during a run schedule one more run after it", async () => {
  const { open, openPromise } = createLatch();
  const events: string[] = [];
  await jobsFixture.jobs.startWorker("sync", { concurrency: 4 }, async (key) => {
    events.push(`start ${key}`);
    if (key === 1) await openPromise;
    events.push(`end ${key}`);
  });
  await jobsFixture.jobs.enqueue(jobsFixture.database.db, "sync", 1);
  await waitUntil(() => expect(events).toEqual(["start 1"]));
  for (const key of [1, 1, 2]) await jobsFixture.jobs.enqueue(jobsFixture.database.db, "sync", key);
  await waitUntil(() => expect(events).toContain("end 2"));
  open();
  await waitUntilIdle(jobsFixture.jobs);
  expect(events).toEqual(["start 1", "start 2", "end 2", "end 1", "start 1", "end 1"]);
});

test.runIf(isPostgres)(
  "a queued job does not start until a transaction that enqueues the same key commits",
  async () => {
    const { db } = jobsFixture.database;
    const rowCountByKey = new Map<number, number>();
    await jobsFixture.jobs.enqueue(db, "sync", 1);
    await db.transaction(async (tx) => {
      await tx.insert(setting).values({ key: "news", value: true });
      await jobsFixture.jobs.enqueue(tx, "sync", 1, { dueAt: getDateInOneHour() });
      await jobsFixture.jobs.enqueue(db, "sync", 2);
      await jobsFixture.jobs.startWorker(
        "sync",
        { concurrency: 1 },
        async (key) => void rowCountByKey.set(key, await db.$count(setting)),
      );
      await waitUntil(() => expect(rowCountByKey.has(2)).toBe(true));
    });
    await waitUntilIdle(jobsFixture.jobs);
    expect(rowCountByKey.get(1)).toBe(1);
  },
);

test("a delayed job is rescheduled by an enqueue with an earlier time, but not with a later time", async () => {
  const dueTimesByKey = {
    1: [getDateInOneHour()],
    2: [getDateInOneHour(), undefined],
    3: [undefined, getDateInOneHour()],
    4: [getDateInOneHour(), new Date(Date.now() + 500), getDateInOneHour()],
  };
  for (const [key, dueTimes] of Object.entries(dueTimesByKey)) {
    for (const dueAt of dueTimes)
      await jobsFixture.jobs.enqueue(jobsFixture.database.db, "sync", Number(key), { dueAt });
  }
  const keys = await recordJobKeys();
  await waitUntil(() => expect(keys).toContain(4));
  await waitUntilIdle(jobsFixture.jobs);
  expect(keys.sort()).toEqual([2, 3, 4]);
});

test("a new job is dequeued and a backlog drains without polling", async () => {
  vi.useFakeTimers({ toFake: ["setInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const drainLatch = createLatch();
  const keys = new Set<number>();
  await jobsFixture.jobs.startWorker("sync", { concurrency: 3 }, async (key) => {
    if (keys.add(key).size === 100) drainLatch.open();
  });
  await jobsFixture.database.db.transaction(async (tx) => {
    for (let key = 0; key < 100; key++) await jobsFixture.jobs.enqueue(tx, "sync", key);
  });
  await drainLatch.openPromise;
  expect(keys.size).toBe(100);
});
