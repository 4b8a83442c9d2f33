import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { selectRunMode } from "#/lib/adapters/queue/crashes.ts";
import { createJobsFixture, createLatch, waitUntil, waitUntilIdle } from "./harness.ts";

test.each([
  [0, undefined, "shared"],
  [1, undefined, "shared"],
  [2, 2, "isolated"],
  [3, 3, "crash-loop"],
  [5, 0, "shared"],
  [5, 2, "isolated"],
  [20, 0, "crash-loop"],
])("a job with retryCount %s and %s crashes gets the run mode %s", (retryCount, crashCount, expected) => {
  expect(selectRunMode({ retryCount, data: { crashes: crashCount } })).toBe(expected);
});

describe("a job whose process crashed", () => {
  const jobsFixture = createJobsFixture({ initialRetryDelayMs: 0 });

  async function enqueueCrashedJob(queue, key: number, crashCount: number) {
    await jobsFixture.jobs.enqueue(jobsFixture.database.db, queue, key);
    await jobsFixture.database.executeSql(
      `update pgboss.job set state = 'retry', started_on = now(), retry_count = ${crashCount - 1},
         data = '{"failures": 0, "crashes": ${crashCount}}' where singleton_key = '${key}'`,
    );
  }

  async function getJobData(key: number) {
    const { rows } = await jobsFixture.database.executeSql(
      `select data from pgboss.job where singleton_key = '${key}'`,
    );
    return (rows[0] as { data: unknown })?.data;
  }

  test("runs in isolation after two crashes, and its crash count is unchanged until it starts", async () => {
    const latchesByKey = {
      1: createLatch(),
      2: createLatch(),
      3: createLatch(),
      4: createLatch(),
      5: createLatch(),
    };
    const events: string[] = [];
    const handleJob = async (key: number) => {
      events.push(`start ${key}`);
      await latchesByKey[key].openPromise;
      events.push(`end ${key}`);
    };
    await jobsFixture.jobs.enqueue(jobsFixture.database.db, "iterate", 1);
    await jobsFixture.jobs.startWorker("iterate", { concurrency: 8 }, handleJob);
    await waitUntil(() => expect(events).toEqual(["start 1"]));
    await jobsFixture.database.executeSql(
      `insert into pgboss.job (name, policy, singleton_key, state, started_on, retry_count, retry_limit, data)
       select 'iterate', 'stately', key, 'retry', now(), 1, 20, '{"failures": 0, "crashes": 2}'
       from unnest(array['2', '3']) key`,
    );
    await waitUntil(async () => {
      const { rows } = await jobsFixture.database.executeSql("select from pgboss.job where state = 'active'");
      expect(rows).toHaveLength(3);
    });
    await jobsFixture.jobs.enqueue(jobsFixture.database.db, "iterate", 4);
    latchesByKey[1].open();
    await waitUntil(() => expect(events).toHaveLength(3));
    const [firstKey, secondKey] = events[2] === "start 2" ? [2, 3] : [3, 2];
    expect([await getJobData(firstKey), await getJobData(secondKey)]).toMatchObject([
      { crashes: 3 },
      { crashes: 2 },
    ]);

    await jobsFixture.jobs.startWorker("sync", { concurrency: 1 }, handleJob);
    await jobsFixture.jobs.enqueue(jobsFixture.database.db, "sync", 5);
    latchesByKey[5].open();
    await waitUntil(() => expect(events).toContain("end 5"));
    latchesByKey[firstKey].open();
    await waitUntil(() => expect(events.slice(5)).toContain(`start ${secondKey}`));
    for (const { open } of Object.values(latchesByKey)) open();
    await waitUntilIdle(jobsFixture.jobs);
    expect(events.slice(0, 6)).toEqual([
      "start 1",
      "end 1",
      `start ${firstKey}`,
      "start 5",
      "end 5",
      `end ${firstKey}`,
    ]);
    expect(events[events.indexOf(`start ${secondKey}`) + 1]).toBe(`end ${secondKey}`);
    expect(events).toContain("end 4");
  });

  test("keeps its crash count if the process is killed while draining", async () => {
    const [startLatch, drainLatch] = [createLatch(), createLatch()];
    await enqueueCrashedJob("iterate", 1, 2);
    await jobsFixture.jobs.startWorker("iterate", { concurrency: 1 }, async () => {
      startLatch.open();
      await drainLatch.openPromise;
    });
    await startLatch.openPromise;
    expect(await getJobData(1)).toMatchObject({ crashes: 3 });

    const stopPromise = jobsFixture.jobs.stop();
    await waitUntil(async () => expect(await getJobData(1)).toMatchObject({ crashes: 2 }));
    drainLatch.open();
    await stopPromise;
    expect(await getJobData(1)).toEqual({ failures: 0, crashes: 2 });
  });

  test("keeps its crash count after a failed attempt, and increments it during each retry", async () => {
    const crashCounts: number[] = [];
    await enqueueCrashedJob("iterate", 1, 1);
    await jobsFixture.jobs.startWorker("iterate", { concurrency: 1 }, async () => {
      crashCounts.push((await getJobData(1)).crashes);
      if (crashCounts.length < 3) throw new Error("The token has expired");
    });
    await waitUntil(() => expect(crashCounts).toHaveLength(3));
    expect(crashCounts).toEqual([2, 2, 2]);
  });

  test("is distinguished from a job that only missed its heartbeat", async () => {
    let runCount = 0;
    const crashLoopKeys: number[] = [];
    const onCrashLoop = async (key: number) => void crashLoopKeys.push(key);
    await jobsFixture.jobs.enqueue(jobsFixture.database.db, "iterate", 1);
    await jobsFixture.jobs.startWorker("iterate", { concurrency: 1, onCrashLoop }, async (_key, signal) => {
      if (++runCount > 3) return;
      await jobsFixture.database.executeSql("update pgboss.job set state = 'retry'");
      await once(signal, "abort");
    });
    await waitUntilIdle(jobsFixture.jobs);
    expect([runCount, crashLoopKeys]).toEqual([4, []]);
  });

  test("is marked as failed and not run after three crashes", async () => {
    const handledKeys: number[] = [];
    await enqueueCrashedJob("sync", 1, 3);
    await jobsFixture.jobs.startWorker("sync", { concurrency: 1 }, async (key) => void handledKeys.push(key));
    await waitUntilIdle(jobsFixture.jobs);
    expect(handledKeys).toEqual([]);
    expect(await getJobData(1)).toEqual({ failures: 1, error: expect.stringContaining("crashed") });
  });
});
