import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { iteration } from "#/db/schema/index.ts";
import { repairMissingJobs } from "#/lib/workflows/sweep/repair-jobs.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  hangNextCall,
  listIterationStatuses,
  startCartFixture,
} from "./iterations/cart-fixture.ts";
import { getBotOutput, type TestApp } from "./test-app.ts";

/**
 * Puts the iterate job in a crash loop. `crashes` is MAX_CRASHES + 1, because the worker that still runs the job
 * decrements it if its heartbeat detects the lost lease before the job is fetched again.
 */
async function simulateCrashLoop({ db, waitUntilIdle }: TestApp, fencingToken: number) {
  await db.transaction(async (tx) => {
    await tx.update(iteration).set({ fencingToken });
    await tx.execute(
      sql`update pgboss.job set state = 'retry', retry_count = 2, data = '{"failures": 0, "crashes": 4}'
          where name = 'iterate'`,
    );
  });
  await waitUntilIdle();
}

test("a review that crashed the process three times ends INCOMPLETE and is escalated", async () => {
  const app = await startCartFixture();
  const pendingCall = hangNextCall(app);
  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: BUGGY_LINES.price }) });
  await pendingCall;

  await simulateCrashLoop(app, 3);
  await app.advanceClock("1 hour");

  expect(await listIterationStatuses(app, pull)).toEqual(["incomplete"]);
  expect(await app.getPullRow(pull)).toMatchObject({
    verdict: "INCOMPLETE",
    attentionReasons: [expect.any(String)],
  });
  expect(getBotOutput(pull).check.conclusion).toBe("action_required");
  expect(getBotOutput(pull).summary).toContain("crashed or stopped responding 3 times");
  expect(getBotOutput(pull).states).not.toContain("APPROVED");
  const { stages, calls } = await app.loadStagesAndCalls(pull);
  expect(stages.map(({ status }) => status)).not.toContain("running");
  expect(calls).toMatchObject([{ endedAt: expect.any(Date) }]);

  await app.runAndWaitUntilIdle(pull.addComment("author", "@tribunal review"));
  expect(await listIterationStatuses(app, pull)).toEqual(["incomplete", "complete"]);
});

test("an iteration does not inherit the crash count of the iteration that it replaced", async () => {
  const app = await startCartFixture();
  const pendingCall = hangNextCall(app);
  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: BUGGY_LINES.price }) });
  await pendingCall;
  await simulateCrashLoop(app, 2);
  expect(await listIterationStatuses(app, pull)).toEqual(["complete"]);
});

test("the sweep enqueues an iteration whose job was discarded, even while GitHub is down", async () => {
  const app = await startCartFixture();
  const pendingCall = hangNextCall(app);
  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: BUGGY_LINES.price }) });
  const signal = await pendingCall;
  await app.db.execute(sql`update pgboss.job set state = 'failed' where name = 'iterate'`);
  await expect.poll(() => signal.aborted).toBe(true);
  await app.waitUntilIdle();
  expect(await listIterationStatuses(app, pull)).toEqual(["running"]);

  app.github.failNext({ path: /app\/installations$/ }, { status: 503, failureCount: 1000 });
  await app.runSweep();
  expect(await listIterationStatuses(app, pull)).toEqual(["complete"]);
});

test("a pending effect without a job is re-enqueued, or records an error while the App cannot write", async () => {
  const app = await startCartFixture();
  const endOutage = app.github.failNext(
    { method: "PATCH", path: /check-runs/ },
    { status: 502, failureCount: 1000 },
  );
  const pull = await app.openPull(buildCartFiles({ 20: BUGGY_LINES.price }));
  const discardSyncJobs = () => app.db.execute(sql`delete from pgboss.job where name = 'sync'`);
  const listPendingEffects = async () =>
    (await app.loadPullHistory(pull)).effects.filter(({ status }) => status === "pending");
  const countSyncJobs = () => app.db.$count(sql`pgboss.job`, sql`name = 'sync'`);
  expect(await listPendingEffects()).toHaveLength(1);

  await app.db.execute(sql`update repository set removed_at = now()`);
  await app.advanceClock("1 hour");
  await repairMissingJobs(app.services);
  expect(await listPendingEffects()).toMatchObject([{ error: "Not sent: the repository is not connected." }]);
  expect(await countSyncJobs()).toBe(0);

  await app.runSweep();
  await discardSyncJobs();
  await app.waitUntilIdle();
  endOutage();
  await repairMissingJobs(app.services);
  await app.waitUntilIdle();
  expect(await listPendingEffects()).toEqual([]);
  expect(getBotOutput(pull).check.conclusion).not.toBeNull();
});
