import { expect, test } from "vitest";
import { createLatch } from "#/test/adapters/queue/harness.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  hangNextCall,
  listIterationStatuses,
  startCartFixture,
} from "./iterations/cart-fixture.ts";

test("a shutdown stores the streaming model response and starts no further call", async () => {
  const [streamStartLatch, streamEndLatch] = [createLatch(), createLatch()];
  const app = await startCartFixture({
    async interceptRequest(_request, { beginResponse }) {
      await beginResponse();
      streamStartLatch.open();
      await streamEndLatch.openPromise;
    },
  });
  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: BUGGY_LINES.price }) });
  await streamStartLatch.openPromise;

  const shutdownPromise = app.runtime.jobs.stop(50_000);
  streamEndLatch.open();
  await shutdownPromise;

  expect((await app.loadStagesAndCalls(pull)).calls).toMatchObject([
    { answer: expect.stringContaining("findings") },
  ]);
  expect(await listIterationStatuses(app, pull)).toEqual(["running"]);
  expect(await app.runtime.jobs.isIdle()).toBe(false);
});

test("a shutdown aborts a model call at the drain timeout and records its usage", async () => {
  const app = await startCartFixture();
  const pendingCall = hangNextCall(app);
  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: BUGGY_LINES.price }) });
  await pendingCall;
  await expect.poll(async () => (await app.loadStagesAndCalls(pull)).calls[0].cost).toBeGreaterThan(0);

  await app.runtime.jobs.stop(200);

  const [call] = (await app.loadStagesAndCalls(pull)).calls;
  expect(call).toMatchObject({ answer: null, error: "The worker is stopping." });
  expect(call.outputTokens).toBeGreaterThan(0);
});

test("a shutdown records the in-flight write and sends no further write", async () => {
  const app = await startCartFixture();
  const shutdownPromise = new Promise((resolve) =>
    app.github.onRequest(
      ({ isWrite, path }) => isWrite && path.endsWith("/reviews") && resolve(app.runtime.jobs.stop()),
    ),
  );
  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: BUGGY_LINES.price }) });
  await shutdownPromise;

  const { effects } = await app.loadPullHistory(pull);
  expect(effects.find(({ write }) => write.kind === "review")).toMatchObject({
    status: "sent",
    githubId: pull.reviews[0].id,
  });
  expect(app.github.requests.findLast(({ isWrite }) => isWrite).path).toMatch(/reviews$/);
});
