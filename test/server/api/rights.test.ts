import { expect, onTestFinished, test, vi } from "vitest";
import { account, appUser, session } from "#/db/schema/index.ts";
import { createViewerFinder } from "#/lib/server/auth/viewer.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createApiWithHeaders, createUserApi } from "#/test/support/api.ts";

const HOUR_MS = 3_600_000;

/** Advances this process's clock by `durationMs`. The fake GitHub server reads the same clock. */
function advanceSystemTime(durationMs: number) {
  const newTimeMs = Date.now() + durationMs;
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true }).setSystemTime(newTimeMs);
  onTestFinished(() => void vi.useRealTimers());
}

const listAccessLevels = async ({ client }) => (await client.me()).repositories.map(({ level }) => level);

test("permission changes on GitHub apply within a minute, and access is denied while GitHub is unavailable", async () => {
  const app = await startTestApp();
  const collaboratorApi = await createUserApi(app, "colleague");
  const { token } = await collaboratorApi.client.tokens.create({ name: "script", ceiling: "admin" });
  const tokenApi = createApiWithHeaders(app, { authorization: `Bearer ${token}` });
  const listInstallationRequests = () =>
    app.github.requests.filter(({ path }) => path.endsWith("/user/installations"));
  expect([await listAccessLevels(collaboratorApi), await listAccessLevels(tokenApi)]).toEqual([
    ["write"],
    ["write"],
  ]);
  expect(listInstallationRequests()).toHaveLength(1);

  app.repo.setRole("colleague", "triage");
  advanceSystemTime(55_000);
  expect(await listAccessLevels(tokenApi)).toEqual(["read"]);

  const endOutage = app.github.failNext({ path: /\/user\// }, { status: 502, failureCount: 99 });
  advanceSystemTime(55_000);
  await expect(collaboratorApi.client.me()).rejects.toMatchObject({
    status: 503,
    message: expect.stringContaining("GitHub is not responding"),
  });
  endOutage();
  expect(await listAccessLevels(collaboratorApi)).toEqual(["read"]);

  await app.db.update(account).set({ suspended: true });
  expect(await listAccessLevels(collaboratorApi)).toEqual([]);
  await app.db.update(account).set({ suspended: false });
  await app.runAndWaitUntilIdle(
    app.github.createRepository("unlisted/site", { collaborators: { colleague: "admin" } }),
  );
  app.repo.setRole("colleague", null);
  advanceSystemTime(55_000);
  expect([await listAccessLevels(collaboratorApi), await listAccessLevels(tokenApi)]).toEqual([[], []]);

  await app.runAndWaitUntilIdle(Promise.resolve(app.github.revokeAuthorization("colleague")));
  await createUserApi(app, "colleague");
  expect([(await collaboratorApi.fetch("/me")).status, (await tokenApi.fetch("/me")).status]).toEqual([
    401, 401,
  ]);
});

test("processes share one token refresh, and a revocation is detected without its webhook", async () => {
  const { github, runtime, db, ...app } = await startTestApp();
  const tokens = github.authorizeUser("colleague");
  const secret = await runtime.auth.startSession(
    { id: github.getAccountId("colleague"), login: "colleague", name: null },
    tokens,
  );
  const storedRowsJson = JSON.stringify([await db.select().from(appUser), await db.select().from(session)]);
  for (const plaintext of [secret, tokens.access_token, tokens.refresh_token])
    expect(storedRowsJson).not.toContain(plaintext);

  // Each viewer finder has its own cache, as a separate process would.
  const authDependencies = {
    db,
    secretCipher: runtime.secretCipher,
    getServices: () => app.services,
    getOAuthClient: runtime.auth.getOAuthClient,
  };
  const findViewerUncached = () => createViewerFinder(authDependencies)({ kind: "session", secret });
  const countTokenRenewals = () =>
    github.requests.filter(({ path }) => path === "/login/oauth/access_token").length;

  advanceSystemTime(9 * HOUR_MS);
  github.failNext({ path: /oauth/ }, { status: 503 });
  await expect(findViewerUncached()).rejects.toMatchObject({
    cause: { message: expect.stringContaining("503") },
  });
  const viewers = await Promise.all([findViewerUncached(), findViewerUncached(), findViewerUncached()]);
  expect(viewers.map((viewer) => viewer?.levelsByRepositoryId.get(app.repo.id))).toEqual([
    "write",
    "write",
    "write",
  ]);
  expect(countTokenRenewals()).toBe(2);

  github.advanceClock(9 * HOUR_MS);
  expect(await findViewerUncached()).toMatchObject({ login: "colleague" });
  expect(countTokenRenewals()).toBe(3);

  github.webhooks.target = null;
  github.revokeAuthorization("colleague");
  expect(await findViewerUncached()).toBeNull();
  expect(await db.$count(session)).toBe(0);
});
