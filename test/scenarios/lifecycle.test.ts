import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { channelAddress, modelCall } from "#/db/schema/index.ts";
import { listReviewAndCheckStates } from "#/test/scenarios/review/changes.ts";
import { createUserApi } from "#/test/support/api.ts";
import { hangNextCall, listIterationStatuses, startCartFixture } from "./iterations/cart-fixture.ts";
import { getBotOutput, type TestApp } from "./test-app.ts";

let changeCount = 0;
const createChangeFiles = () => ({
  [`src/change-${++changeCount}.ts`]: `export const change = ${changeCount};\n`,
});

/** Opens a pull request, and runs `action` while its review waits for a model response. */
async function interruptReview(app: TestApp, action: () => unknown) {
  const pendingCall = hangNextCall(app);
  const pull = await app.repo.openPull({ files: createChangeFiles() });
  const callSignal = await pendingCall;
  await expect.poll(() => getBotOutput(pull).check).toBeDefined();
  action();
  await app.waitUntilIdle();
  expect(callSignal.aborted).toBe(true);
  return pull;
}

test("suspending or uninstalling the App stops its work immediately, and restoring it resumes the work", async () => {
  const app = await startCartFixture();
  const { github, repo } = app;

  const suspendedPull = await interruptReview(app, repo.suspendApp);
  const requestCount = github.requests.length;
  const pullOpenedWhileSuspended = await app.openPull(createChangeFiles());
  await app.runSweep();
  expect(github.requests.slice(requestCount).map(({ path }) => path)).toEqual(["/api/v3/app/installations"]);
  repo.unsuspendApp();
  await app.waitUntilIdle();
  expect([suspendedPull, pullOpenedWhileSuspended].map(listReviewAndCheckStates)).toEqual([
    ["APPROVED", "success"],
    ["APPROVED", "success"],
  ]);

  const uninstalledPull = await interruptReview(app, repo.uninstallApp);
  github.advanceClock(-5000);
  const backlogPull = await app.openPull(createChangeFiles());
  github.advanceClock(5000);
  repo.installApp();
  await app.waitUntilIdle();
  expect(await listIterationStatuses(app, uninstalledPull)).toEqual(["stopped", "complete"]);
  expect([uninstalledPull, backlogPull].map(listReviewAndCheckStates)).toEqual([
    ["APPROVED", "success"],
    ["no check"],
  ]);
});

test("renaming the repository or its owner has no effect on reviews, even if the webhook is dropped", async () => {
  const app = await startCartFixture();
  const { github, repo } = app;
  await app.setPolicy({ mode: "advise" }, "account");
  const pull = await app.openPull(createChangeFiles());

  for (const { owner, name, isWebhookDropped } of [
    { owner: "zenith", name: "store", isWebhookDropped: false },
    { owner: "summit", name: "market", isWebhookDropped: true },
  ]) {
    github.webhooks.hold();
    repo.rename(name);
    github.renameAccount(repo.fullName.split("/")[0], owner);
    if (isWebhookDropped) github.webhooks.take();
    github.webhooks.release();
    await app.waitUntilIdle();
    await app.runAndWaitUntilIdle(pull.push(createChangeFiles()));
    await app.advanceClock("1 minute");
    expect(getBotOutput(pull).check?.conclusion, repo.fullName).toBe("success");
  }

  expect(await app.db.query.repository.findMany()).toMatchObject([{ owner: "summit", name: "market" }]);
  expect(getBotOutput(pull).states).not.toContain("APPROVED");
  expect(getBotOutput(pull).summaries).toHaveLength(1);
});

test("a transferred repository retains none of the former owner's policy, spending, channels and users", async () => {
  const app = await startCartFixture({
    policy: { mode: "advise" },
    env: { TRIBUNAL_ALLOWED_ACCOUNTS: "buyer" },
  });
  const { db, repo } = app;
  await app.setPolicy({ merge: true }, "account");
  await app.setPolicy({ mode: "decide" });
  const channel = {
    scope: "repository",
    scopeId: repo.id,
    name: "team",
    sealed: "",
    hasSecret: false,
  } as const;
  await db.insert(channelAddress).values({ ...channel, author: "maintainer" });
  const reviewedPull = await app.openPull(createChangeFiles());
  const { client: formerOwnerClient } = await createUserApi(app, "maintainer");
  expect((await formerOwnerClient.me()).repositories).toHaveLength(1);

  // A pull request opened within one second before a transfer is not backlog for the new owner.
  app.github.advanceClock(-5000);
  const interruptedPull = await interruptReview(app, () => {
    repo.transfer("buyer", { shouldInstall: true });
    repo.setRole("author", "write");
  });
  await app.advanceClock("1 minute");
  await db.update(modelCall).set({ cost: 500e6 });
  expect(await listIterationStatuses(app, interruptedPull)).toEqual(["stopped"]);
  expect(listReviewAndCheckStates(interruptedPull)).toEqual(["action_required"]);
  expect(await formerOwnerClient.me()).toMatchObject({ repositories: [], accounts: [] });
  expect(await db.$count(channelAddress)).toBe(0);

  await app.runAndWaitUntilIdle(reviewedPull.push(createChangeFiles()));
  const { iterations } = await app.loadPullHistory(reviewedPull);
  expect(iterations.at(-1)).toMatchObject({ status: "complete", policy: { mode: "advise", merge: false } });
  const billedAccounts = await db
    .selectDistinct({ id: modelCall.accountId })
    .from(modelCall)
    .where(sql`cost < 500e6`);
  expect(billedAccounts).toEqual([{ id: app.github.getAccountId("buyer") }]);

  const callCount = app.model.calls.length;
  repo.transfer("unlisted", { shouldInstall: true });
  repo.setRole("author", "write");
  await app.runAndWaitUntilIdle(reviewedPull.push(createChangeFiles()));
  expect(app.listModelRequests(callCount)).toEqual([]);
});
