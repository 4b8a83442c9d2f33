import { and, eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { missedDelivery } from "#/db/schema/index.ts";
import { job } from "#/lib/adapters/queue/job-table.ts";
import { recoverDeliveries } from "#/lib/workflows/sweep/recover.ts";
import { listIterationStatuses } from "./iterations/cart-fixture.ts";
import { addMergeLabel, reportPassingCheck, startMergeFixture } from "./merge/merge-fixture.ts";

const listRedeliveries = ({ attempts }, startIndex = 0) =>
  attempts.slice(startIndex).filter(({ isRedelivery }) => isRedelivery);

test("after downtime, re-run and label webhooks are redelivered, with few requests during the downtime", async () => {
  const app = await startMergeFixture();
  const { webhooks } = app.github;
  const rerunPull = await app.openPullWithActions({});
  const runDeliveryRecovery = async () => {
    const attemptCount = webhooks.attempts.length;
    await app.runAndWaitUntilIdle(recoverDeliveries(app.services));
    return listRedeliveries(webhooks, attemptCount).length;
  };
  expect(await runDeliveryRecovery()).toBe(0);

  const { target: receiveWebhook } = webhooks;
  webhooks.target = () => Promise.reject(new Error("Connection refused"));
  await rerunPull.rerunCheck("author");
  // This head was not synced before the label was added, so only the label's webhook identifies the consented head.
  const labelledPull = await app.openPullWithActions({}, reportPassingCheck, addMergeLabel);
  const missedCount = webhooks.attempts.filter(({ status }) => status === 0).length;
  expect(await runDeliveryRecovery()).toBe(missedCount);

  webhooks.target = receiveWebhook;
  await app.runSweep();
  app.expectUnmerged(labelledPull);
  // The sweep's writes produced webhooks, which shows that delivery works again.
  expect([await runDeliveryRecovery(), await runDeliveryRecovery()]).toEqual([missedCount, 0]);

  app.expectMerged(labelledPull);
  expect(await listIterationStatuses(app, rerunPull)).toEqual(["complete", "complete"]);
  expect(await app.db.$count(missedDelivery)).toBe(0);
});

test("redelivery reads all pages, and skips a stored delivery whose response was lost", async () => {
  const app = await startMergeFixture();
  const { webhooks } = app.github;
  const publishPing = () => webhooks.publish("ping", undefined, {});
  const receiveWebhook = app.runtime.receiveWebhook;

  for (const webhookHandler of [
    () => new Response(null, { status: 502 }),
    (request) => receiveWebhook(request).then(() => Response.error()),
  ]) {
    webhooks.target = webhookHandler;
    publishPing();
    await webhooks.waitUntilDelivered();
  }
  const [unstoredDelivery] = webhooks.deliveries.slice(-2);
  webhooks.target = receiveWebhook;
  for (let pingIndex = 0; pingIndex < 110; pingIndex++) publishPing();
  await app.waitUntilIdle();
  await app.runAndWaitUntilIdle(recoverDeliveries(app.services));

  expect(listRedeliveries(webhooks)).toMatchObject([{ delivery: unstoredDelivery, status: 202 }]);
});

test("redelivery stops for a delivery that is always rejected, but not after an outage of any length", async () => {
  const app = await startMergeFixture();
  const { webhooks } = app.github;
  const countRedeliveries = async (onRoundStart = () => {}) => {
    const attemptCount = webhooks.attempts.length;
    for (let roundIndex = 0; roundIndex < 12; roundIndex++) {
      onRoundStart();
      await webhooks.waitUntilDelivered();
      await recoverDeliveries(app.services);
      await webhooks.waitUntilDelivered();
    }
    return listRedeliveries(webhooks, attemptCount).length;
  };
  const publishPing = () => webhooks.publish("ping", undefined, {});

  webhooks.target = () => new Response(null, { status: 403 });
  publishPing();
  expect(await countRedeliveries()).toBeGreaterThan(0);

  const { guid } = webhooks.deliveries.at(-1);
  webhooks.target = (request) =>
    request.headers.get("x-github-delivery") === guid
      ? new Response(null, { status: 403 })
      : app.runtime.receiveWebhook(request);
  await countRedeliveries(publishPing);
  expect(await countRedeliveries(publishPing)).toBe(0);
  expect(await recoverDeliveries(app.services)).toBeNull();
});

test("deliveries to an unreachable webhook URL are retried with backoff, and GitHub is polled meanwhile", async () => {
  const app = await startMergeFixture();
  const { webhooks } = app.github;
  const getSweepDelayMs = async () => {
    const [{ startAfter }] = await app.db
      .select()
      .from(job)
      .where(and(eq(job.name, "sweep"), eq(job.singletonKey, "0")));
    return startAfter.getTime() - Date.now();
  };
  webhooks.target = () => Promise.reject(new Error("Connection refused"));
  webhooks.publish("ping", undefined, {});
  await webhooks.waitUntilDelivered();
  expect(await getSweepDelayMs()).toBeGreaterThan(600_000);

  const startMs = Date.now();
  for (let elapsedSeconds = 0; elapsedSeconds <= 300; elapsedSeconds += 5)
    await recoverDeliveries({ ...app.services, now: () => new Date(startMs + elapsedSeconds * 1000) });
  await webhooks.waitUntilDelivered();

  const redeliveryCount = listRedeliveries(webhooks).length;
  expect(redeliveryCount).toBeGreaterThan(5);
  expect(redeliveryCount).toBeLessThan(15);
  expect(await getSweepDelayMs()).toBeLessThan(70_000);
});
