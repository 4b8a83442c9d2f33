import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { loadPullContext } from "#/db/queries/pull-history.ts";
import { modelCall } from "#/db/schema/index.ts";
import { computeWebhookSignature } from "#/lib/adapters/outgoing-webhooks/post.ts";
import { notifyMonthlyLimit } from "#/lib/workflows/iteration/notify-monthly-limit.ts";
import { createChannelAddressStore } from "#/lib/workflows/notifications/address-store.ts";
import { startReceiver } from "#/test/adapters/outgoing-webhooks/receiver.ts";
import { getBotOutput, SMALL_PANEL_POLICY, startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi, setInstanceOwner } from "#/test/support/api.ts";

const PULL_FILES = { "a.ts": "export const a = 1;\n" };

const getConclusion = (pull) => getBotOutput(pull).check.conclusion;

/** Sets the total cost of the stored model calls to `totalCostDollars`. */
const setSpending = (app, totalCostDollars) =>
  app.db.update(modelCall).set({ cost: Math.round((totalCostDollars * 1e6) / app.model.calls.length) });

async function startOwnerFixture(options = {}) {
  const app = await startTestApp({ policy: SMALL_PANEL_POLICY, ...options });
  await setInstanceOwner(app, "owner");
  return { app, instanceApi: (await createUserApi(app, "owner")).client.instance };
}

test("raising the instance's or the account's monthly limit immediately resumes a review that the old limit deferred or was about to defer", async () => {
  const { app, instanceApi } = await startOwnerFixture();
  const accountId = app.repo.ownerId;
  await instanceApi.setLimits({ max_usd_per_month: 0.0001 });
  const firstPull = await app.openPull(PULL_FILES);
  await app.runAndWaitUntilIdle(instanceApi.setLimits({ max_usd_per_month: 0.0002 }));
  expect([getConclusion(firstPull), app.model.calls, getBotOutput(firstPull).states]).toEqual([
    "action_required",
    [],
    [],
  ]);
  await app.runAndWaitUntilIdle(instanceApi.setLimits({ max_usd_per_month: 100 }));
  expect(getConclusion(firstPull)).toBe("success");

  await instanceApi.setAccountLimits({ accountId, max_usd_per_month: 0.0001 });
  const secondPull = await app.openPull(PULL_FILES, { title: "Second" });
  expect(getConclusion(secondPull)).toBe("action_required");
  await app.runAndWaitUntilIdle(instanceApi.setAccountLimits({ accountId }));
  expect(getConclusion(secondPull)).toBe("success");

  // This limit is raised while a review runs under the old one.
  await instanceApi.setLimits({ max_usd_per_month: 1 });
  app.panel.defects.push({ snippet: "const a", title: "The name is vague", category: "naming_convention" });
  const [earlierCall] = (await app.loadStagesAndCalls(firstPull)).calls;
  app.panel.interceptRequest = async () => {
    app.panel.interceptRequest = () => undefined;
    await app.db.update(modelCall).set({ cost: 1e6 }).where(eq(modelCall.id, earlierCall.id));
    await instanceApi.setLimits({ max_usd_per_month: 100 });
  };
  const pull = await app.openPull(PULL_FILES, { title: "Third" });
  expect(getConclusion(pull)).toBe("success");
  expect((await app.loadPullHistory(pull)).iterations).toMatchObject([
    { status: "complete", fencingToken: 2 },
  ]);
});

test("each channel is notified once at 80% and once at 100% of the monthly limit", async () => {
  const receiver = await startReceiver();
  const events = ["monthly_limit"];
  const { app, instanceApi } = await startOwnerFixture({
    env: {
      TRIBUNAL_CHANNEL_TEAM_URL: `${receiver.url}/team`,
      TRIBUNAL_CHANNEL_MERGES_URL: `${receiver.url}/merges`,
      TRIBUNAL_CHANNEL_FLOWS_URL: `${receiver.url}/flows`,
      TRIBUNAL_CHANNEL_FLOWS_SECRET: "signing-secret",
    },
    policy: {
      ...SMALL_PANEL_POLICY,
      notify: [
        { name: "team", kind: "slack", events },
        { name: "flows", kind: "webhook", events },
        { name: "merges", kind: "slack", events: ["merged"] },
      ],
    },
  });
  await app.runtime.configuration.updateSettings("owner", () => ({ allowedHosts: ["127.0.0.1"] }));
  await createChannelAddressStore(app.runtime, { kind: "repository", id: app.repo.id }).storeAddress(
    "team",
    { url: `${receiver.url}/repository`, secret: null },
    "maintainer",
  );
  await app.setPolicy({ notify: [{ name: "team", kind: "mattermost", events }] });
  const openTwoPulls = () => Promise.all(["One", "Two"].map((title) => app.openPull(PULL_FILES, { title })));
  const countMessages = () =>
    ["team", "repository", "flows"].map((name) => receiver.listRequestsTo(name).length);

  const firstPull = await app.openPull(PULL_FILES);
  expect(receiver.receivedRequests).toEqual([]);
  await setSpending(app, 170);
  await openTwoPulls();
  expect(countMessages()).toEqual([1, 1, 1]);

  await setSpending(app, 199.9999);
  expect((await openTwoPulls()).map(getConclusion)).toEqual(["action_required", "action_required"]);
  await app.runAndWaitUntilIdle(instanceApi.setLimits({ max_usd_per_month: 210 }));
  expect(countMessages()).toEqual([2, 2, 2]);
  expect(receiver.listRequestsTo("merges")).toEqual([]);
  expect(receiver.listRequestsTo("team").map(({ body }) => JSON.parse(body).text)).toEqual([
    expect.stringMatching(/acme.*80% of the limit is used: \$170\.\d\d of \$200\.00/s),
    expect.stringMatching(/acme.*The limit is reached.*Reviews wait/s),
  ]);
  for (const [index, { headers, body }] of receiver.listRequestsTo("flows").entries()) {
    expect(JSON.parse(body)).toMatchObject({ account: "acme", percent: [80, 100][index], limit_usd: 200 });
    expect(headers["x-tribunal-signature-256"]).toBe(computeWebhookSignature(body, "signing-secret"));
  }

  const nextMonth = new Date(Date.now() + 32 * 24 * 60 * 60_000);
  await app.db.update(modelCall).set({ startedAt: nextMonth });
  const pullContext = await loadPullContext(app.db, (await app.getPullRow(firstPull)).id);
  await app.runAndWaitUntilIdle(notifyMonthlyLimit({ ...app.services, now: () => nextMonth }, pullContext));
  expect(countMessages()).toEqual([3, 3, 3]);
});
