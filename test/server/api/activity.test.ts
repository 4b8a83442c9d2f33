import { expect, test } from "vitest";
import { startReceiver } from "#/test/adapters/outgoing-webhooks/receiver.ts";
import { SIGN_IN_DEFECTS, SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { buildSignedRequest } from "#/test/server/webhooks/signed-request.ts";
import { createUserApi, setInstanceOwner } from "#/test/support/api.ts";

test("activity shows the result of each delivery, job and notification, and a writer can retry failures", async () => {
  let isReceiverAvailable = false;
  const receiver = await startReceiver(() => (isReceiverAvailable ? undefined : { status: 404 }));
  const app = await startTestApp({
    env: { TRIBUNAL_CHANNEL_TEAM_URL: `${receiver.url}/key-in-the-url`, LOG_LEVEL: "silent" },
    policy: { notify: [{ name: "team", kind: "slack", events: ["review_started"] }] },
  });
  await setInstanceOwner(app, "owner");
  const { activity: activityApi } = (await createUserApi(app, "colleague")).client;
  const ownerActivityApi = (await createUserApi(app, "owner")).client.activity;

  await app.openPull({ "a.md": "A\n" }, { draft: true });
  const endOutage = app.github.failNext(
    { path: /graphql/ },
    { status: 403, body: { message: "Not granted" }, failureCount: 100 },
  );
  const pull = await app.openPull({ "b.ts": "export const b = 1;\n" });
  const pullId = (await app.getPullRow(pull)).id;
  await app.db.execute("update pgboss.job set start_after = now() + interval '1 hour' where name = 'sync'");

  const [failedDelivery, draftDelivery] = (await activityApi.deliveries({})).items.filter(
    ({ event }) => event === "pull_request",
  );
  expect(draftDelivery).toMatchObject({
    status: "passed",
    sender: "author",
    outcome: expect.stringContaining("draft"),
  });
  expect(failedDelivery).toMatchObject({
    status: "failed",
    pull: { id: pullId },
    repository: { name: "shop" },
  });
  expect((await activityApi.jobs({})).items).toMatchObject([
    { queue: "sync", status: "failed", error: expect.stringContaining("Not granted"), pull: { id: pullId } },
  ]);
  await expect(activityApi.retryJobs({ pullId: draftDelivery.pull.id })).rejects.toMatchObject({
    status: 409,
  });
  await expect(
    activityApi.retryDelivery({ pullId: draftDelivery.pull.id, deliveryId: failedDelivery.id }),
  ).rejects.toMatchObject({ status: 404 });

  await app.runAndWaitUntilIdle(activityApi.retryJobs({ pullId }));
  expect((await activityApi.jobs({})).items[0].failures).toBeGreaterThan(1);
  endOutage();
  await app.runAndWaitUntilIdle(activityApi.retryDelivery({ pullId, deliveryId: failedDelivery.id }));
  expect(getBotOutput(pull).states).toEqual(["APPROVED"]);
  expect((await activityApi.deliveries({ pullId })).items.at(-1)).toMatchObject({
    status: "acted",
    outcome: "Started iteration 1",
  });
  expect(await activityApi.jobs({})).toEqual({ items: [], total: 0 });
  const listSenders = async (query) =>
    (await activityApi.deliveries(query)).items.map(({ sender }) => sender);
  expect(await listSenders({ withRoutine: true })).toContain("tribunal[bot]");
  await app.runAndWaitUntilIdle(pull.reportCheck({ name: "build", conclusion: "success" }));
  const listEvents = async (query) => (await activityApi.deliveries(query)).items.map(({ event }) => event);
  expect(await listEvents({ withRoutine: true, limit: 1 })).toEqual([expect.stringMatching(/^check_/)]);
  expect(await listEvents({})).not.toContainEqual(expect.stringMatching(/^check_/));
  expect(await listSenders({})).not.toContain("tribunal[bot]");

  const {
    items: [failedNotification],
  } = await activityApi.notifications({ status: "failed" });
  expect(failedNotification).toMatchObject({ channel: "team", error: expect.stringContaining("404") });
  expect(JSON.stringify(failedNotification)).not.toContain("key-in-the-url");
  isReceiverAvailable = true;
  await app.runAndWaitUntilIdle(
    activityApi.retryNotification({ pullId, notificationId: failedNotification.id }),
  );
  expect((await activityApi.notifications({})).items).toMatchObject([{ status: "sent", attempts: 2 }]);
  await expect(
    activityApi.retryNotification({ pullId, notificationId: failedNotification.id }),
  ).rejects.toMatchObject({
    status: 404,
  });

  const deliveryWithoutRepository = buildSignedRequest(app.github.app.webhookSecret, "{}", {
    "x-github-event": "sponsorship",
  });
  await app.runtime.receiveWebhook(new Request("http://tribunal.test", deliveryWithoutRepository));
  expect((await ownerActivityApi.deliveries({})).items[0]).toMatchObject({
    event: "sponsorship",
    repository: null,
  });
  expect((await activityApi.deliveries({})).items.filter(({ repository }) => !repository)).toEqual([]);
  const { items: recurringJobs } = await ownerActivityApi.jobs({});
  expect(recurringJobs).toMatchObject(Array(2).fill({ queue: "sweep", status: "waiting" }));
  expect(recurringJobs.filter(({ isRecovery }) => isRecovery)).toHaveLength(1);
});

test("the audit log interleaves actions and policy changes, with filters and pagination", async () => {
  const app = await startTestApp({ defects: SIGN_IN_DEFECTS });
  await app.setPolicy({ block_at_p1: 2, respond: false });
  const pull = await app.openPull(SIGN_IN_FILES);
  await app.submitAction(pull, { kind: "dismiss", finding: 1, reason: "Checked upstream" });
  await app.setPolicy({ block_at_p1: 3, respond: false });
  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal pause"));
  await app.setPolicy({ effort: "standard" }, "account");

  const { audit: fetchAuditPage } = (await createUserApi(app, "triager")).client.activity;
  async function listAuditLines(query, cursor) {
    const { items, nextCursor } = await fetchAuditPage({ ...query, cursor });
    const remainingLines = nextCursor ? await listAuditLines(query, nextCursor) : [];
    return [...items.map(({ actor, description }) => `${actor} ${description}`), ...remainingLines];
  }
  const expectedLines = [
    "maintainer changed effort in the policy",
    "colleague paused Tribunal",
    "maintainer changed block_at_p1 in the policy",
    "maintainer dismissed F-1",
    "maintainer changed block_at_p1, respond in the policy",
  ];
  expect(await listAuditLines({ limit: 2 })).toEqual(expectedLines);
  expect(await listAuditLines({ repositoryId: app.repo.id })).toEqual(expectedLines);
  expect(await listAuditLines({ actor: "Colleague" })).toEqual([expectedLines[1]]);
  expect(await listAuditLines({ topic: "policy" })).toEqual([
    expectedLines[0],
    expectedLines[2],
    expectedLines[4],
  ]);
  expect((await fetchAuditPage({ topic: "findings" })).items).toMatchObject([
    { reason: "Checked upstream", head: pull.head },
  ]);

  const { repositories: repositoriesApi } = (await createUserApi(app, "maintainer")).client;
  const repositoryId = app.repo.id;
  for (const action of ["pause", "pause", "resume", "disconnect", "disconnect"])
    await repositoriesApi[action]({ repositoryId });
  await repositoriesApi.connect({ repositoryId, mode: "advise", respond: false, merge: false });
  expect(await listAuditLines({ topic: "connections", limit: 3 })).toEqual(
    ["connected", "disconnected", "resumed", "paused"].map((verb) => `maintainer ${verb} the repository`),
  );
  expect((await (await createUserApi(app, "unaffiliated")).client.activity.audit({})).items).toEqual([]);
});
