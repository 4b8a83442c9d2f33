import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { COLLABORATOR_ROLES } from "#/test/support/test-environment.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  getFirstThread,
  listFirstThreadReplies,
  startCartFixture,
} from "./cart-fixture.ts";

test("the sweep detects a pull request, a reply, a push and a close whose webhooks were dropped", async () => {
  const app = await startCartFixture();
  app.github.webhooks.hold();
  const pull = await app.openPull(buildCartFiles({ 20: BUGGY_LINES.price }));
  expect(pull.reviews).toEqual([]);

  // A sweep that fails to list a repository is retried before its interval has elapsed.
  app.github.failNext({ method: "GET", path: /\/pulls(\?|$)/ }, { status: 503 });
  await app.runSweep();
  await expect.poll(() => pull.reviews).toHaveLength(1);
  await pull.replyToThread("author", getFirstThread(pull), "Why?");
  await app.runSweep();
  expect(listFirstThreadReplies(pull)).toEqual([expect.stringContaining("Still open.")]);

  await pull.push(buildCartFiles({ 20: FIXED_LINES.price }));
  await app.runSweep();
  expect(getBotOutput(pull).reviews.at(-1)).toMatchObject({ state: "APPROVED", commit: pull.head });

  await pull.close();
  await app.runSweep();
  expect((await app.getPullRow(pull)).state).toBe("closed");
});

test("without webhooks the sweep polls, and an unchanged repository causes only 304 responses", async () => {
  const app = await startCartFixture({ env: { GITHUB_WEBHOOK_SECRET: "", TRIBUNAL_SWEEP_SECONDS: "1" } });
  app.github.webhooks.target = null;

  const pull = await app.repo.openPull({ files: buildCartFiles({ 20: FIXED_LINES.price }) });
  await expect.poll(() => getBotOutput(pull).check?.conclusion).toBe("success");

  // The sweep syncs a pull request again until its last update is older than the clock tolerance.
  app.services.now = () => new Date(Date.now() + 60_000);
  await app.waitUntilIdle();
  await app.runSweep();
  const requestCount = app.github.requests.length;
  await app.runSweep();

  // The list of installations is read with the App's JWT, which changes every second and so invalidates the ETag.
  const completedRequests = app.github.requests
    .slice(requestCount)
    .filter(({ status, path }) => status !== 0 && path !== "/api/v3/app/installations");
  expect(new Set(completedRequests.map(({ status, path }) => `${status} ${path}`))).toEqual(
    new Set(["304 /api/v3/installation/repositories", "304 /api/v3/repos/acme/shop/pulls"]),
  );
});

test("a backlog pull request is not reviewed until a push or a writer's request", async () => {
  const app = await startCartFixture();
  const repo = await app.github.createRepository("acme/old-shop", {
    files: buildCartFiles({}),
    collaborators: COLLABORATOR_ROLES,
    shouldInstall: false,
  });
  // A pull request opened within one second before the connection is not backlog.
  app.github.advanceClock(-5000);
  const pushedPull = await repo.openPull({ files: buildCartFiles({ 5: FIXED_LINES.price }) });
  const requestedPull = await repo.openPull({ files: buildCartFiles({ 20: FIXED_LINES.price }) });
  const commentedPull = await repo.openPull({ files: buildCartFiles({ 35: FIXED_LINES.price }) });
  app.github.advanceClock(5000);

  repo.installApp();
  await app.waitUntilIdle();
  await app.runAndWaitUntilIdle(commentedPull.addComment("colleague", "Is this still needed?"));
  await app.runSweep();
  expect(app.github.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
  expect(app.model.calls).toEqual([]);

  app.github.webhooks.hold();
  await pushedPull.push({ "README.md": "# The shop\n" });
  await requestedPull.addComment("author", "@tribunal review");
  await app.runSweep();
  expect([pushedPull, requestedPull, commentedPull].map((pull) => getBotOutput(pull).states)).toEqual([
    ["APPROVED"],
    ["APPROVED"],
    [],
  ]);
});
