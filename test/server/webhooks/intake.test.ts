import { expect, onTestFinished, test } from "vitest";
import { account, delivery, repository } from "#/db/schema/index.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { createRuntime } from "#/lib/server/runtime.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";
import { CLEAN_FILES, listReviewAndCheckStates } from "#/test/scenarios/review/changes.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { startInProcess } from "#/test/support/in-process.ts";
import { COLLABORATOR_ROLES, createTestEnvironment } from "#/test/support/test-environment.ts";
import { buildSignedRequest } from "./signed-request.ts";

const REPOSITORY_OPTIONS = { files: { "README.md": "# Shop\n" }, collaborators: COLLABORATOR_ROLES };

const findLastOpenedDelivery = ({ github }) =>
  github.webhooks.deliveries.findLast(({ action }) => action === "opened");

async function getDeliveryOutcome({ db }, { guid }) {
  return (await db.select().from(delivery)).find((row) => row.guid === guid)?.outcome;
}

test("each delivery records its outcome, and a duplicate changes nothing", async () => {
  const app = await startTestApp();
  const runAndGetOutcome = async (triggerEvent) => {
    const deliveryIndex = app.github.webhooks.deliveries.length;
    await app.runAndWaitUntilIdle(triggerEvent());
    return getDeliveryOutcome(app, app.github.webhooks.deliveries[deliveryIndex]);
  };
  const pull = await app.openPull(CLEAN_FILES, { draft: true });

  expect(await getDeliveryOutcome(app, findLastOpenedDelivery(app))).toBe("Nothing to do: This is a draft");
  expect(await runAndGetOutcome(() => pull.markReady())).toBe("Started iteration 1");
  expect(await runAndGetOutcome(() => pull.addComment("colleague", "Thanks."))).toBe(
    "Nothing to do: Reviewed: no open issues",
  );
  expect(await runAndGetOutcome(() => pull.rerunCheck("author"))).toBe("Started iteration 2");

  const requestCount = app.github.requests.length;
  for (const sentDelivery of app.github.webhooks.deliveries.filter(({ status }) => status))
    expect(await app.github.webhooks.send(sentDelivery)).toBe(202);
  await app.waitUntilIdle();
  expect(app.github.requests.slice(requestCount)).toEqual([]);
  expect(await runAndGetOutcome(() => pull.close())).toBe("Nothing to do: The pull request is closed");

  app.github.failNext(
    { path: /graphql/ },
    { status: 403, body: { message: "Resource not accessible by integration" } },
  );
  expect(await runAndGetOutcome(() => pull.reopen())).toBe(
    "GitHub refused access: Resource not accessible by integration",
  );
  expect((await app.db.select().from(delivery)).filter(({ outcome }) => outcome === null)).toEqual([]);
});

test("concurrent duplicate deliveries are each stored and processed once", async () => {
  const app = await startTestApp();
  const { github, db } = app;
  github.webhooks.hold();
  const repo = await github.createRepository("acme/new", REPOSITORY_OPTIONS);
  const pulls = [await repo.openPull({ files: CLEAN_FILES }), await repo.openPull({ files: CLEAN_FILES })];
  await pulls[0].addComment("colleague", "Thanks.");
  const queuedDeliveries = github.webhooks.take();
  github.webhooks.release();

  const statuses = await Promise.all(
    [...queuedDeliveries, ...queuedDeliveries].map((queuedDelivery) => github.webhooks.send(queuedDelivery)),
  );
  await app.waitUntilIdle();

  expect(new Set(statuses)).toEqual(new Set([202]));
  const storedRows = await db.select().from(delivery);
  for (const { guid } of queuedDeliveries)
    expect(storedRows.find((row) => row.guid === guid).outcome).not.toBeNull();
  expect(pulls.map(({ reviews }) => reviews.length)).toEqual([1, 1]);
});

test("only allowed accounts are served, and a new owner of a released login gets no access", async () => {
  const app = await startTestApp({ env: { TRIBUNAL_ALLOWED_ACCOUNTS: "Partner" } });
  const openPullInNewRepository = async (name) =>
    app.runAndWaitUntilIdle(
      (await app.github.createRepository(name, REPOSITORY_OPTIONS)).openPull({ files: CLEAN_FILES }),
    );

  expect(listReviewAndCheckStates(await openPullInNewRepository("outsider/shop"))).toEqual(["no check"]);
  expect(await getDeliveryOutcome(app, findLastOpenedDelivery(app))).toBe(
    "Ignored: the account outsider is not one that this instance's owner has allowed",
  );
  expect(app.model.calls).toEqual([]);
  expect(listReviewAndCheckStates(await openPullInNewRepository("partner/shop"))).toEqual([
    "APPROVED",
    "success",
  ]);

  const { payload } = findLastOpenedDelivery(app);
  const sameNameRepository = {
    ...payload.repository,
    id: 4_000_001,
    owner: { id: 4_000_002, login: "partner" },
  };
  const sameNameDelivery = {
    guid: "same-login",
    event: "pull_request",
    payload: { ...payload, repository: sameNameRepository },
  };
  await app.runAndWaitUntilIdle(app.github.webhooks.send(sameNameDelivery));
  expect(await getDeliveryOutcome(app, sameNameDelivery)).toContain(
    "is not one that this instance's owner has allowed",
  );
  expect((await app.db.select().from(repository)).map(({ owner }) => owner).sort()).toEqual([
    "acme",
    "partner",
  ]);
});

test("a rename, an uninstall and a new installation are tracked by id, even with late deliveries", async () => {
  const app = await startTestApp();
  const { repo, github, db } = app;
  const firstPull = await app.openPull(CLEAN_FILES);
  const sendLateDelivery = (guid) =>
    app.runAndWaitUntilIdle(github.webhooks.send({ ...earlyDelivery, guid }));
  const earlyDelivery = findLastOpenedDelivery(app);

  await app.runAndWaitUntilIdle(repo.rename("store"));
  await sendLateDelivery("after the rename");
  expect(await db.select().from(repository)).toMatchObject([{ id: repo.id, name: "store" }]);
  expect(listReviewAndCheckStates(await app.openPull(CLEAN_FILES, { title: "Renamed" }))).toEqual([
    "APPROVED",
    "success",
  ]);

  await app.runAndWaitUntilIdle(repo.uninstallApp());
  await sendLateDelivery("after the uninstall");
  expect(await getDeliveryOutcome(app, { guid: "after the uninstall" })).toBe(
    "Ignored: the App is not installed",
  );
  expect(await db.select().from(account)).toMatchObject([{ installationId: null }]);

  github.webhooks.hold();
  repo.installApp();
  github.webhooks.take();
  github.webhooks.release();
  expect(listReviewAndCheckStates(await app.openPull(CLEAN_FILES, { title: "Reinstalled" }))).toEqual([
    "APPROVED",
    "success",
  ]);
  await sendLateDelivery("after the new installation");
  expect(await db.select().from(account)).toMatchObject([{ installationId: repo.installationId }]);
  expect(listReviewAndCheckStates(firstPull)).toEqual(["APPROVED", "success"]);
});

test("while unconfigured, the webhook endpoint responds with 503 and the cause, and stores nothing that would block a redelivery", async () => {
  const { github, env, close } = await createTestEnvironment({ env: { LOG_LEVEL: "silent" } });
  onTestFinished(close);
  const testCases = [
    [{ ANTHROPIC_API_KEY: "" }, "not set up yet"],
    [{ GITHUB_WEBHOOK_SECRET: "" }, "or GITHUB_WEBHOOK_SECRET"],
  ];

  for (const [envOverrides, expectedCause] of testCases) {
    const runtime = await createRuntime(readEnvironment({ ...env, ...envOverrides }));
    const response = await runtime.receiveWebhook(
      new Request("http://127.0.0.1", buildSignedRequest(github.app.webhookSecret, "{}")),
    );
    const storedCount = await runtime.db.$count(delivery);
    await runtime.close();
    expect([response.status, await response.text(), storedCount]).toEqual([
      503,
      expect.stringContaining(expectedCause),
      0,
    ]);
  }
});

test("a delivery that arrives before GitHub's first response is stored, and routed once GitHub responds", async () => {
  const environment = await createTestEnvironment({ env: { LOG_LEVEL: "silent" } });
  const { github } = environment;
  const repo = await github.createRepository("acme/shop", REPOSITORY_OPTIONS);
  const endOutage = github.failNext({ path: /./ }, { status: 502, failureCount: Number.POSITIVE_INFINITY });
  const { runtime, runAndWaitUntilIdle, close } = await startInProcess(environment, "http://tribunal.test");
  onTestFinished(() => close().then(environment.close));

  const pull = await runAndWaitUntilIdle(repo.openPull({ author: "author", files: CLEAN_FILES }));
  const openedDelivery = findLastOpenedDelivery(environment);
  expect(openedDelivery.status).toBe(202);
  expect(await getDeliveryOutcome(runtime, openedDelivery)).toBeNull();

  endOutage();
  await runAndWaitUntilIdle(requestSweep(runtime.services, runtime.db));
  expect(await getDeliveryOutcome(runtime, openedDelivery)).toBe("Started iteration 1");
  expect(listReviewAndCheckStates(pull)).toEqual(["APPROVED", "success"]);
});
