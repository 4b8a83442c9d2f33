import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { notification } from "#/db/schema/index.ts";
import { computeWebhookSignature } from "#/lib/adapters/outgoing-webhooks/post.ts";
import { startReceiver } from "#/test/adapters/outgoing-webhooks/receiver.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi, setInstanceOwner } from "#/test/support/api.ts";

const PULL_FILES = { "a.ts": "export const a = 1;\n" };

const buildErrorMatcher = (status: number, messageFragment = "") => ({
  status,
  message: expect.stringContaining(messageFragment),
});

async function listAuditLines(app, login, query = { topic: "instance" }) {
  const { items: auditEntries } = await (await createUserApi(app, login)).client.activity.audit(query);
  return auditEntries.map(({ actor, description }) => `${actor} ${description}`).toReversed();
}

test("the owner allows, limits and blocks an account, each with immediate effect", async () => {
  const app = await startTestApp({
    env: { TRIBUNAL_ALLOWED_ACCOUNTS: "subsidiary" },
    policy: { max_usd_per_pull: 7 },
  });
  await setInstanceOwner(app, "owner");
  const { instance: instanceApi } = (await createUserApi(app, "owner")).client;
  const repo = await app.runAndWaitUntilIdle(
    app.github.createRepository("partner/site", {
      files: { "README.md": "#\n" },
      collaborators: { author: "write" },
    }),
  );
  const openPullAndGetCheck = async () =>
    getBotOutput(await app.runAndWaitUntilIdle(repo.openPull({ author: "author", files: PULL_FILES }))).check;
  const listAccountStatuses = async () =>
    (await instanceApi.get()).accounts.map(({ login, allowedBy }) => [login, allowedBy]);
  expect(await listAccountStatuses()).toEqual([
    ["partner", null],
    ["acme", "app"],
    ["subsidiary", "environment"],
  ]);
  expect(await openPullAndGetCheck()).toBeUndefined();

  await app.runAndWaitUntilIdle(instanceApi.allowAccount({ name: "@Partner" }));
  await app.runAndWaitUntilIdle(instanceApi.allowAccount({ name: String(repo.ownerId) }));
  expect(await openPullAndGetCheck()).toMatchObject({ conclusion: "success" });
  await expect(instanceApi.setLimits({ max_usd_per_pull: 9 })).rejects.toMatchObject(
    buildErrorMatcher(400, "POLICY_FILE"),
  );
  await instanceApi.setLimits({ max_usd_per_month: 0.01 });
  expect(await openPullAndGetCheck()).toMatchObject({ conclusion: "action_required" });
  await instanceApi.setAccountLimits({ accountId: repo.ownerId, max_usd_per_month: 100 });
  expect(await openPullAndGetCheck()).toMatchObject({ conclusion: "success" });

  await app.runAndWaitUntilIdle(instanceApi.disallowAccount({ name: "partner" }));
  expect(await openPullAndGetCheck()).toBeUndefined();
  await expect(instanceApi.disallowAccount({ name: "subsidiary" })).rejects.toMatchObject(
    buildErrorMatcher(409),
  );
  expect(await listAuditLines(app, "owner")).toEqual([
    "owner allowed the account partner",
    `owner allowed the account ${repo.ownerId}`,
    "owner changed max_usd_per_month of the instance from inherited to $0.01",
    "owner changed max_usd_per_month of partner from inherited to $100",
    "owner disallowed the account partner",
    `owner disallowed the account ${repo.ownerId}`,
  ]);
  expect(await listAuditLines(app, "maintainer", {})).toEqual([]);
  await Promise.all(["one", "two", "three"].map((name) => instanceApi.allowAccount({ name })));
  expect(await listAccountStatuses()).toHaveLength(6);
});

test("credentials are replaced only by valid ones, which take effect immediately", async () => {
  const app = await startTestApp();
  const { runtime, github, model } = app;
  const { environment: environmentConfig, app: githubApp } = runtime.configuration.getCurrent();
  // Moves the credentials from the environment to the stored settings, as setup would.
  Object.assign(environmentConfig, { app: { key: null, client: null, webhookSecret: null }, model: null });
  await runtime.configuration.updateSettings("owner", () => ({
    app: { id: github.app.id, ...githubApp },
    modelKey: model.apiKey,
  }));
  await setInstanceOwner(app, "owner");
  const { instance: instanceApi } = (await createUserApi(app, "owner")).client;

  const unrelatedKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
  const privateKey = unrelatedKey.export({ type: "pkcs1", format: "pem" }).toString();
  await expect(instanceApi.replaceApp({ privateKey })).rejects.toMatchObject(
    buildErrorMatcher(400, "rejected by GitHub"),
  );
  await expect(instanceApi.replaceApp({ privateKey: "a.pem" })).rejects.toMatchObject(
    buildErrorMatcher(400, ".pem file"),
  );
  await expect(instanceApi.replaceApp({ appId: 5 })).rejects.toMatchObject(
    buildErrorMatcher(400, "privateKey: is required"),
  );

  model.apiKey = "the-new-key";
  expect(await instanceApi.testModelKey()).toEqual({ error: expect.stringContaining("was refused") });
  await instanceApi.replaceModelKey({ apiKey: model.apiKey });
  github.app.webhookSecret = "the-new-secret";
  await app.runAndWaitUntilIdle(
    instanceApi.replaceApp({ webhookSecret: "the-new-secret", privateKey: github.app.privateKey }),
  );
  expect(getBotOutput(await app.openPull(PULL_FILES)).check?.conclusion).toBe("success");
  expect(github.webhooks.deliveries.at(-1)?.status).toBe(202);
  expect((await instanceApi.replaceApp({ webhookSecret: null })).events.by).toBe("polling");
  expect(await listAuditLines(app, "owner")).toEqual([
    `owner set up App ${github.app.id}`,
    "owner set the model key",
    "owner replaced the model key",
    "owner set the App's webhook secret",
    "owner removed the App's webhook secret",
  ]);

  const connection = { provider: "anthropic", workspaceId: "wrkspc_1" };
  await instanceApi.setModel({ connection, name: "claude-opus-5-6", keepSecrets: true });
  model.apiKey = "the-third-key";
  expect((await instanceApi.replaceModelKey({ apiKey: model.apiKey })).model).toMatchObject({
    name: "claude-opus-5-6",
    connection,
  });
  expect(await instanceApi.testModelKey()).toEqual({ error: null });
  expect(model.requestHeaders.at(-1)["anthropic-workspace-id"]).toBe("wrkspc_1");
});

test("a channel sends only to the URL of its own scope, and only to an allowed host", async () => {
  const { url, receivedRequests, listRequestsTo } = await startReceiver();
  const app = await startTestApp({ env: { TRIBUNAL_CHANNEL_OPS_URL: `${url}/operator` } });
  await setInstanceOwner(app, "owner");
  const { instance: instanceApi } = (await createUserApi(app, "owner")).client;
  const { account: accountChannelsApi, repository: repositoryChannelsApi } = (
    await createUserApi(app, "maintainer")
  ).client.channels;
  const [accountId, repositoryId, secret] = [app.repo.ownerId, app.repo.id, "test-signing-secret"];
  const repositoryAddress = { repositoryId, name: "Own-Flow", url: `${url}/repository`, secret };

  await expect(repositoryChannelsApi.store(repositoryAddress)).rejects.toMatchObject(
    buildErrorMatcher(400, "url: resolves to an address that is not public"),
  );
  await instanceApi.setAllowedHosts({ hosts: [new URL(url).host] });
  await repositoryChannelsApi.store(repositoryAddress);
  await accountChannelsApi.store({ accountId, name: "own_flow", url: `${url}/account` });
  await accountChannelsApi.store({ accountId, name: "team", url: `${url}/team` });
  for (const name of ["ops", "team"])
    await expect(repositoryChannelsApi.test({ repositoryId, name, kind: "slack" })).rejects.toMatchObject(
      buildErrorMatcher(404),
    );
  await expect(accountChannelsApi.test({ accountId, name: "team", kind: "webhook" })).rejects.toMatchObject(
    buildErrorMatcher(400, "secret"),
  );
  expect(await repositoryChannelsApi.test({ repositoryId, name: "own_flow", kind: "webhook" })).toEqual({
    error: null,
  });
  const [{ headers, body }] = receivedRequests.splice(0);
  expect(headers["x-tribunal-signature-256"]).toBe(computeWebhookSignature(body, secret));

  const channels = ["ops", "team", "own_flow"].map((name) => ({
    name,
    kind: "slack" as const,
    events: ["review_started" as const],
  }));
  const drainReceivedPaths = () =>
    receivedRequests
      .splice(0)
      .map(({ path }) => path)
      .toSorted();
  await app.setPolicy({ notify: channels }, "account");
  await app.openPull(PULL_FILES);
  expect(drainReceivedPaths()).toEqual(["/account", "/team"]);
  await app.setPolicy({ notify: channels });
  await app.openPull(PULL_FILES);
  expect(drainReceivedPaths()).toEqual(["/repository"]);

  await instanceApi.setAllowedHosts({ hosts: [] });
  expect((await listAuditLines(app, "owner")).at(-1)).toBe(`owner disallowed the host ${new URL(url).host}`);
  await app.openPull(PULL_FILES);
  expect(listRequestsTo("repository")).toEqual([]);
  expect((await app.db.select().from(notification)).map(({ error }) => error)).toEqual(
    expect.arrayContaining(["The channel has no address", expect.stringContaining("not public")]),
  );
  expect((await repositoryChannelsApi.remove({ repositoryId, name: "own-flow" })).items).toEqual([]);
  expect((await accountChannelsApi.list({ accountId })).items).toHaveLength(2);
});
