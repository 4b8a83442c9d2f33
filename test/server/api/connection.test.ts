import { expect, test } from "vitest";
import { BUGGY_LINES, buildCartFiles, startCartFixture } from "#/test/scenarios/iterations/cart-fixture.ts";
import { CLEAN_FILES, listReviewAndCheckStates } from "#/test/scenarios/review/changes.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

const DECIDE_MODE_SETTINGS = { mode: "decide", respond: false, merge: false } as const;
const buildModuleFiles = (name) => ({ [`src/${name}.ts`]: `export const ${name} = 1;\n` });

async function startAdminFixture(options = {}) {
  const app = await startCartFixture(options);
  const { client } = await createUserApi(app, "maintainer");
  return {
    ...app,
    repositoriesApi: client.repositories,
    client,
    repositoryInput: { repositoryId: app.repo.id },
  };
}

test("a repository is advisory until an admin configures it, and a paused one starts no review but withdraws stale verdicts", async () => {
  const { repositoriesApi, repositoryInput, openPull, runAndWaitUntilIdle, model } = await startAdminFixture({
    policy: { mode: undefined },
  });
  expect(await repositoriesApi.get(repositoryInput)).toMatchObject({
    status: "new",
    mode: "advise",
    respond: false,
    merge: false,
  });
  const pull = await openPull(CLEAN_FILES);
  expect(listReviewAndCheckStates(pull)).toEqual(["success"]);

  expect(
    await runAndWaitUntilIdle(repositoriesApi.connect({ ...repositoryInput, ...DECIDE_MODE_SETTINGS })),
  ).toMatchObject({
    status: "connected",
    mode: "decide",
  });
  expect(listReviewAndCheckStates(pull)).toEqual(["APPROVED", "success"]);

  const callCount = model.calls.length;
  await runAndWaitUntilIdle(repositoriesApi.pause(repositoryInput));
  expect(listReviewAndCheckStates(pull)).toEqual(["APPROVED", "success"]);
  await runAndWaitUntilIdle(pull.push(buildModuleFiles("pushed")));
  await runAndWaitUntilIdle(pull.addComment("colleague", "/tribunal review"));
  expect(listReviewAndCheckStates(pull)).toEqual(["DISMISSED", "action_required"]);
  expect(model.calls).toHaveLength(callCount);

  await runAndWaitUntilIdle(repositoriesApi.resume(repositoryInput));
  expect(listReviewAndCheckStates(pull)).toEqual(["DISMISSED", "APPROVED", "success"]);
});

test("disconnecting withdraws every verdict and persists across a sweep, and reconnecting reviews no backlog", async () => {
  const {
    repositoriesApi,
    repositoryInput,
    openPull,
    runAndWaitUntilIdle,
    runSweep,
    model,
    github,
    loadPullHistory,
  } = await startAdminFixture();
  // A pull request opened in the second before reconnecting would not count as backlog.
  github.advanceClock(-5000);
  const [approvedPull, blockedPull] = [
    await openPull(CLEAN_FILES),
    await openPull(buildCartFiles({ 3: BUGGY_LINES.query })),
  ];
  await runAndWaitUntilIdle(repositoriesApi.disconnect(repositoryInput));
  expect([approvedPull, blockedPull].map(listReviewAndCheckStates)).toEqual([
    ["DISMISSED", "cancelled"],
    ["DISMISSED", "cancelled"],
  ]);

  const [callCount, requestCount] = [model.calls.length, github.requests.length];
  await runAndWaitUntilIdle(approvedPull.push(buildModuleFiles("unseen")));
  const pullOpenedWhileDisconnected = await openPull(buildModuleFiles("meanwhile"));
  github.advanceClock(5000);
  await runSweep();
  expect(await repositoriesApi.get(repositoryInput)).toMatchObject({ status: "disconnected" });
  expect(github.requests.slice(requestCount).filter(({ path }) => path.includes("/acme/shop"))).toEqual([]);
  expect((await loadPullHistory(blockedPull)).findings).toHaveLength(1);
  await expect(repositoriesApi.pause(repositoryInput)).rejects.toMatchObject({ status: 409 });

  await runAndWaitUntilIdle(repositoriesApi.connect({ ...repositoryInput, ...DECIDE_MODE_SETTINGS }));
  await runSweep();
  expect(model.calls).toHaveLength(callCount);
  expect([approvedPull, blockedPull, pullOpenedWhileDisconnected].map(listReviewAndCheckStates)).toEqual([
    ["DISMISSED", "action_required"],
    ["DISMISSED", "CHANGES_REQUESTED", "failure"],
    ["no check"],
  ]);
  await runAndWaitUntilIdle(pullOpenedWhileDisconnected.push(buildModuleFiles("since")));
  expect(listReviewAndCheckStates(pullOpenedWhileDisconnected)).toEqual(["APPROVED", "success"]);
});

test("repository health reports a misnamed or invalid policy file, a missing permission and spending near the limit", async () => {
  const {
    repositoriesApi,
    repositoryInput,
    openPull,
    runAndWaitUntilIdle,
    repo,
    services,
    runSweep,
    loadStagesAndCalls,
  } = await startAdminFixture();
  const listHealthProblems = async () =>
    (await repositoriesApi.get(repositoryInput)).faults.flatMap(({ details }) => details[0]);
  const { calls } = await loadStagesAndCalls(await openPull(CLEAN_FILES));
  expect(await repositoriesApi.get(repositoryInput)).toMatchObject({
    faults: [],
    lastEventAt: expect.any(String),
  });

  await runAndWaitUntilIdle(repo.commitFiles("main", { ".github/tribunal.yaml": "inline_p2: true\n" }));
  // If GitHub is slow, a response has the stored policy file, and a later one has the new file.
  await expect
    .poll(listHealthProblems)
    .toEqual([expect.stringContaining(".github/tribunal.yaml is not read")]);

  await runAndWaitUntilIdle(repo.commitFiles("main", { ".tribunal.yml": "\nskip_reviewer: [spec]\n" }));
  repo.grantAppPermissions({ checks: "read" });
  await runSweep();
  services.instancePolicy.max_usd_per_month = (calls.reduce((sum, { cost }) => sum + cost, 0) * 1.1) / 1e6;
  await expect
    .poll(listHealthProblems)
    .toEqual([
      expect.stringContaining("write access to checks"),
      expect.stringMatching(/line 2.*skip_reviewers/),
      expect.stringContaining("acme has spent"),
    ]);
  expect((await repositoriesApi.list()).accounts).toMatchObject([
    { login: "acme", repositories: [{ faults: { length: 3 } }] },
  ]);
});

test("a renamed repository is not confused with a new repository that reuses its name", async () => {
  const { repositoriesApi, client, repositoryInput, github, repo } = await startAdminFixture();
  await repositoriesApi.get(repositoryInput);
  github.webhooks.target = null;
  repo.rename("old-shop");
  const sameNameRepository = await github.createRepository("acme/shop", {
    files: { ".tribunal.yml": "block_at_p1: 2\n" },
    collaborators: { author: "write" },
  });
  await sameNameRepository.openPull({ author: "author", files: CLEAN_FILES });

  expect((await repositoriesApi.trial.candidates(repositoryInput)).items).toEqual([]);
  expect((await client.policy.repository.get(repositoryInput)).file).toEqual({});
});

test("a trial reviews open and merged pull requests, publishes nothing, and leaves their real reviews unchanged", async () => {
  const app = await startAdminFixture({ policy: { trigger: "on-request", merge: true, expect_ci: false } });
  const { repositoriesApi, client, repositoryInput, openPull, runAndWaitUntilIdle, github, db, panel } = app;
  await app.setPolicy({ notify: [{ name: "team", kind: "slack" }] });
  const mergedPull = await openPull(CLEAN_FILES);
  await runAndWaitUntilIdle(mergedPull.merge("maintainer", "squash"));
  const buggyPull = await openPull(buildCartFiles({ 3: BUGGY_LINES.query }));
  await openPull(buildModuleFiles("draft"), { draft: true });
  await expect(repositoriesApi.trial.start({ ...repositoryInput, numbers: [99] })).rejects.toThrow(
    /numbers.*#99/,
  );

  const [requestCount, notifications] = [github.requests.length, await db.query.notification.findMany()];
  const { promise: firstTrialBarrier, resolve: releaseFirstTrial } = Promise.withResolvers();
  panel.interceptRequest = () => firstTrialBarrier;
  await repositoriesApi.trial.start(repositoryInput);
  await expect(repositoriesApi.trial.start(repositoryInput)).rejects.toMatchObject({ status: 409 });
  releaseFirstTrial();
  await app.waitUntilIdle();

  const { trial } = await repositoriesApi.trial.get(repositoryInput);
  expect(trial.reviews).toMatchObject([
    {
      number: buggyPull.number,
      decision: "REQUEST_CHANGES",
      findings: [{ title: "SQL injection through the id" }],
    },
    { number: mergedPull.number, decision: "APPROVE", findings: [] },
  ]);
  expect(trial.forecast).toMatchObject({ opened: 3, days: 30, pullsPerMonth: 3, reviews: 2 });
  expect(trial.forecast.perMonth).toBeCloseTo(trial.costUsd * 1.5, 9);
  expect((await repositoriesApi.get(repositoryInput)).month.spentUsd).toBeCloseTo(trial.costUsd, 9);
  expect(trial.costUsd).toBeGreaterThan(0);

  const [{ pullId }] = trial.reviews;
  const approvalRequest = {
    pullId,
    head: buggyPull.head,
    action: { kind: "override", decision: "APPROVE", reason: "Fine" },
  };
  await expect(client.acts.take(approvalRequest)).rejects.toThrow(/trial/);
  await app.runSweep();
  const isRepositoryWrite = ({ method, path }) => method !== "GET" && path.includes("/repos/");
  expect(github.requests.slice(requestCount).filter(isRepositoryWrite)).toEqual([]);
  expect(await db.query.notification.findMany()).toEqual(notifications);
  expect(await app.loadPullHistory(buggyPull)).toMatchObject({ iterations: [], findings: [] });

  await runAndWaitUntilIdle(buggyPull.addComment("colleague", "/tribunal review"));
  expect(getBotOutput(buggyPull).getThreadByTitle("SQL injection").comments[0].body).toContain("F-1");

  const { promise: secondTrialBarrier, resolve: releaseSecondTrial } = Promise.withResolvers();
  panel.interceptRequest = () => secondTrialBarrier;
  await repositoriesApi.trial.start({ ...repositoryInput, numbers: [buggyPull.number] });
  expect((await repositoriesApi.trial.stop(repositoryInput)).trial).toMatchObject({
    isActive: false,
    forecast: null,
  });
  releaseSecondTrial();
  await app.waitUntilIdle();
});
