import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { setupLink } from "#/db/schema/index.ts";
import { readOwnerId } from "#/lib/server/auth/owner.ts";
import { ACCESS_LEVEL_BY_ROUTE } from "#/test/server/api/access-table.ts";
import { createUserApi } from "#/test/support/api.ts";
import { isPostgres } from "#/test/support/database.ts";
import { dumpDatabase } from "#/test/support/dump.ts";
import { spawnTribunal } from "#/test/support/production.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";
import { confirmApp, startUnconfiguredInstance, submitForm } from "./unconfigured-instance.ts";

const APP_INPUT = { name: "Tribunal", organization: "acme" };
const PULL_OPTIONS = { author: "author", files: { "a.ts": "export const a = 1;\n" } };

const buildErrorMatcher = (status: number, messageFragment = "") => ({
  status,
  message: expect.stringContaining(messageFragment),
});

test("setup requires the setup link, survives failures and a restart, and returns no secret", async () => {
  const stderrSpy = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => stderrSpy.mockRestore());
  const instanceFixture = await startUnconfiguredInstance({
    env: { TRIBUNAL_URL: "http://tribunal.test", LOG_LEVEL: "trace" },
  });
  const { github, model, repo } = instanceFixture;
  const [cookie, otherCookie] = [
    await instanceFixture.createSetupCookie(),
    await instanceFixture.createSetupCookie(),
  ];
  const [firstClient, otherClient] = [
    await instanceFixture.createBrowserClient(cookie),
    await instanceFixture.createBrowserClient(otherCookie),
  ];
  const [{ hash }] = await instanceFixture.runtime.db.select().from(setupLink);
  const confirmation = await confirmApp(await firstClient.startApp(APP_INPUT));
  for (const invalidCookie of [
    "",
    "tribunal.setup=",
    `tribunal.setup=${hash}`,
    `tribunal.setup=${confirmation.state}`,
  ]) {
    const anonymousClient = await instanceFixture.createBrowserClient(invalidCookie);
    await expect(anonymousClient.get()).rejects.toMatchObject(buildErrorMatcher(401));
    await expect(anonymousClient.startApp(APP_INPUT)).rejects.toMatchObject(buildErrorMatcher(403));
    await expect(anonymousClient.finishApp(confirmation)).rejects.toMatchObject(buildErrorMatcher(403));
  }
  await expect(firstClient.finishApp({ ...confirmation, state: "forged" })).rejects.toMatchObject(
    buildErrorMatcher(400, "state"),
  );
  await expect(otherClient.finishApp(confirmation)).rejects.toMatchObject(buildErrorMatcher(400, "state"));
  github.failNext({ path: /app-manifests/ }, { status: 502 });
  await expect(firstClient.finishApp(confirmation)).rejects.toMatchObject(buildErrorMatcher(503));

  await instanceFixture.restart();
  const setupClient = await instanceFixture.createBrowserClient(cookie);
  expect(await setupClient.finishApp(confirmation)).toMatchObject({
    app: { standing: "accepted", profile: { owner: { login: "acme" } } },
    events: { by: "webhooks", sweepSeconds: 3600 },
  });
  await expect(setupClient.finishApp(confirmation)).rejects.toMatchObject(
    buildErrorMatcher(400, "has been used"),
  );
  await expect(setupClient.claim()).rejects.toMatchObject(buildErrorMatcher(403, "Sign in"));
  await expect((await instanceFixture.createBrowserClient("", "colleague")).claim()).rejects.toMatchObject(
    buildErrorMatcher(403),
  );
  expect(await readOwnerId(instanceFixture.runtime.db)).toBeNull();

  const ownerClient = await instanceFixture.createBrowserClient(cookie, "maintainer");
  expect(await ownerClient.claim()).toMatchObject({ owner: "maintainer", holdsSetupLink: false });
  for (const usedCookie of [cookie, otherCookie])
    await expect(
      (await instanceFixture.createBrowserClient(usedCookie, "colleague")).claim(),
    ).rejects.toMatchObject(buildErrorMatcher(403));
  await expect(ownerClient.replaceModelKey({ apiKey: "mistyped" })).rejects.toMatchObject(
    buildErrorMatcher(400, "was refused"),
  );
  expect(instanceFixture.runtime.services).toBeNull();
  await ownerClient.replaceModelKey({ apiKey: model.apiKey });
  const { app } = await ownerClient.setLimits({ max_usd_per_month: 50 });
  expect(instanceFixture.runtime.services?.instancePolicy).toMatchObject({ max_usd_per_month: 50 });
  expect(model.calls).toEqual([]);

  const { installation_id } = await submitForm(`${app.profile?.url}/installations/new`, { account: "acme" });
  const installationId = Number(installation_id);
  await expect(ownerClient.confirmInstallation({ installationId: 1 })).rejects.toMatchObject(
    buildErrorMatcher(404),
  );
  const unrelatedClient = await instanceFixture.createBrowserClient("", "external-user");
  await expect(unrelatedClient.confirmInstallation({ installationId })).rejects.toMatchObject(
    buildErrorMatcher(404),
  );
  expect(await ownerClient.confirmInstallation({ installationId })).toMatchObject({
    login: "acme",
    isAllowed: true,
  });
  const pull = await repo.openPull(PULL_OPTIONS);
  await expect.poll(() => getBotOutput(pull).check?.conclusion).toBe("success");

  const api = await createUserApi(instanceFixture, "maintainer");
  const channel = {
    name: "team",
    url: "https://chat.example.com/hooks/key-in-the-url",
    secret: "test-signing-secret",
  };
  const responses = [
    await api.client.channels.account.store({ accountId: repo.ownerId, ...channel }),
    await api.client.channels.repository.store({ repositoryId: repo.id, ...channel }),
    await dumpDatabase(instanceFixture.runtime.db),
  ];
  const idsByParameterName = { repositoryId: repo.id, accountId: repo.ownerId };
  for (const route of Object.keys(ACCESS_LEVEL_BY_ROUTE).filter(
    (routeName) => routeName.startsWith("GET ") && routeName !== "GET /events",
  ))
    responses.push(
      await (
        await api.fetch(route.slice(4).replace(/\{\+?(\w+)\}/g, (_, name) => idsByParameterName[name] ?? 1))
      ).text(),
    );
  const serializedOutput = JSON.stringify([responses, stderrSpy.mock.calls]);
  expect(serializedOutput).toContain("The instance was claimed");
  const { key } = instanceFixture.runtime.configuration.getCurrent().app;
  const { clientSecret, webhookSecret } = github.app;
  const secrets = [key?.privateKey.split("\n")[9], clientSecret, webhookSecret, model.apiKey, channel.secret];
  for (const secret of [...secrets, "key-in-the-url", cookie.split("=")[1]])
    expect(serializedOutput).not.toContain(secret);
});

test("a personal App on a loopback URL uses polling, and manifest codes and setup links expire", async () => {
  const instanceFixture = await startUnconfiguredInstance({ env: { TRIBUNAL_SWEEP_SECONDS: "" } });
  const setupClient = await instanceFixture.createBrowserClient(await instanceFixture.createSetupCookie());
  const form = await setupClient.startApp({ name: "Tribunal" });
  const expiredConfirmation = await confirmApp(form);
  instanceFixture.github.advanceClock(3_600_000);
  await expect(setupClient.finishApp(expiredConfirmation)).rejects.toMatchObject(
    buildErrorMatcher(400, "an hour old"),
  );
  expect(await setupClient.finishApp(await confirmApp(form))).toMatchObject({
    app: { profile: { owner: { login: "maintainer" } } },
    events: { by: "polling", webhookUrl: null, sweepSeconds: 60 },
  });
  await instanceFixture.runtime.db.update(setupLink).set({ expiresAt: sql`now() - interval '1 second'` });
  await expect(setupClient.startApp(APP_INPUT)).rejects.toMatchObject(buildErrorMatcher(403));
});

test("an App from environment variables is retained, and only its missing values are entered", async () => {
  const instanceFixture = await startUnconfiguredInstance({ github: {} });
  const { id, privateKey, clientId, clientSecret } = instanceFixture.github.app;
  Object.assign(instanceFixture.env, {
    GITHUB_APP_ID: String(id),
    GITHUB_PRIVATE_KEY: privateKey,
    ANTHROPIC_API_KEY: "given",
  });
  await instanceFixture.restart();
  const cookie = await instanceFixture.createSetupCookie();
  const setupClient = await instanceFixture.createBrowserClient(cookie);
  await expect(setupClient.startApp(APP_INPUT)).rejects.toMatchObject(buildErrorMatcher(409));
  await expect(setupClient.replaceApp({ privateKey })).rejects.toMatchObject(
    buildErrorMatcher(400, "privateKey: is set by"),
  );
  await expect(setupClient.replaceApp({ clientId })).rejects.toMatchObject(
    buildErrorMatcher(400, "clientSecret: is required"),
  );
  await expect(setupClient.replaceApp({ clientId, clientSecret: "wrong" })).rejects.toMatchObject(
    buildErrorMatcher(400, "clientSecret: was rejected by GitHub"),
  );
  expect(await setupClient.replaceApp({ clientId, clientSecret })).toMatchObject({
    app: { sources: { key: "environment", client: "stored", webhookSecret: null } },
    model: { source: "environment" },
  });

  const competingClients = [
    await instanceFixture.createBrowserClient(cookie, "maintainer"),
    await instanceFixture.createBrowserClient(await instanceFixture.createSetupCookie(), "colleague"),
  ];
  const claimResults = await Promise.allSettled(
    competingClients.map((competingClient) => competingClient.claim()),
  );
  expect(claimResults.map(({ status }) => status).toSorted()).toEqual(["fulfilled", "rejected"]);
  const newOwnerClient = await instanceFixture.createBrowserClient(
    await instanceFixture.createSetupCookie(),
    "author",
  );
  expect(await newOwnerClient.claim()).toMatchObject({ owner: "author" });
  for (const competingClient of competingClients)
    await expect(competingClient.get()).rejects.toMatchObject(buildErrorMatcher(403));
  await expect(newOwnerClient.replaceModelKey({ apiKey: "another" })).rejects.toMatchObject(
    buildErrorMatcher(409),
  );
});

test.runIf(isPostgres)(
  "a separate worker starts work once the instance is set up, with no restart",
  async () => {
    const instanceFixture = await startUnconfiguredInstance({ env: { TRIBUNAL_SWEEP_SECONDS: "1" } });
    const worker = spawnTribunal(["worker"], { env: instanceFixture.env });
    onTestFinished(() => worker.sendSignal("SIGKILL").then(() => {}));
    await worker.waitForOutput(/once the instance is set up/);
    const cookie = await instanceFixture.createSetupCookie();
    const setupClient = await instanceFixture.createBrowserClient(cookie);
    await setupClient.finishApp(await confirmApp(await setupClient.startApp(APP_INPUT)));
    const ownerClient = await instanceFixture.createBrowserClient(cookie, "maintainer");
    await ownerClient.claim();
    const { app } = await ownerClient.replaceModelKey({ apiKey: instanceFixture.model.apiKey });
    const { installation_id } = await submitForm(`${app.profile?.url}/installations/new`, {
      account: "acme",
    });
    await ownerClient.confirmInstallation({ installationId: Number(installation_id) });

    await instanceFixture.runtime.close();
    const pull = await instanceFixture.repo.openPull(PULL_OPTIONS);
    await expect.poll(() => getBotOutput(pull).check?.conclusion).toBe("success");
    await worker.sendSignal("SIGTERM");
  },
);
