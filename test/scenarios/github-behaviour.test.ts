import { expect, test } from "vitest";
import { account } from "#/db/schema/index.ts";
import { readAppProfile } from "#/lib/adapters/github/registration.ts";
import { listHealthIssues } from "#/lib/server/api/routers/repositories/health.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  listIterationStatuses,
  startCartFixture,
} from "./iterations/cart-fixture.ts";
import { getBotOutput } from "./test-app.ts";

test("a pull request, a push and a comment are handled without a sweep despite API lag", async () => {
  const app = await startCartFixture();
  const runWithLag = async (action, checkDuringLag) => {
    const endLag = app.github.startApiLag();
    app.github.advanceClock(2000);
    const actionResult = await app.runAndWaitUntilIdle(action());
    await checkDuringLag(actionResult);
    endLag();
    await app.advanceClock("1 minute");
    return actionResult;
  };

  const pull = await runWithLag(
    () => app.openPull(buildCartFiles({ 30: BUGGY_LINES.query })),
    async (openedPull) => expect((await app.getPullRow(openedPull)).state).toBe("open"),
  );
  expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);

  await runWithLag(
    () => pull.push(buildCartFiles({ 30: FIXED_LINES.query })),
    async () => expect(await listIterationStatuses(app, pull)).toEqual(["complete"]),
  );
  expect(getBotOutput(pull).states.at(-1)).toBe("APPROVED");

  await runWithLag(
    () => pull.addComment("colleague", "@tribunal help"),
    () => expect(getBotOutput(pull).commentBodies).toEqual([]),
  );
  expect(getBotOutput(pull).commentBodies).toHaveLength(1);
});

test("a write with a possibly permanent error is attempted three times, and then marked `refused`", async () => {
  const app = await startCartFixture();
  const throttledBody = { message: "Unprocessable Entity", errors: ["was submitted too quickly"] };
  app.github.failNext({ body: /"comments":\[\{/ }, { status: 422, body: throttledBody, failureCount: 100 });
  const pull = await app.openPull(buildCartFiles({ 30: BUGGY_LINES.query }));
  for (let retryIndex = 0; retryIndex < 3; retryIndex++) await app.advanceClock("2 minutes");

  // The findings of the rejected inline comments are posted in the review body.
  expect(app.github.requests.filter(({ status }) => status === 422)).toHaveLength(3);
  expect(pull.reviews).toMatchObject([{ body: expect.stringContaining("**F-1**") }]);
  expect(getBotOutput(pull).check.conclusion).toBe("failure");

  const body = { errors: [{ type: "NEW_TYPE", message: "Reactions are locked" }] };
  app.github.failNext({ body: /addReaction/ }, { status: 200, body, failureCount: 100 });

  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal help"));
  for (let retryIndex = 0; retryIndex < 4; retryIndex++) await app.advanceClock("1 minute");

  expect(app.github.requests.filter((request) => request.body.includes("addReaction"))).toHaveLength(3);
  const { effects } = await app.loadPullHistory(pull);
  expect(effects.find(({ write }) => write.kind === "react").status).toBe("refused");
  expect(getBotOutput(pull).commentBodies).toHaveLength(1);
});

test("a query that times out is retried with a smaller page size, and loses no comment", async () => {
  const app = await startCartFixture({ github: { limits: { graphqlNodesPerQuery: 3000 } } });
  const pull = await app.openPull(buildCartFiles({ 30: BUGGY_LINES.query }));
  app.github.webhooks.hold();
  for (let index = 0; index < 21; index++) await pull.addComment("colleague", `Note ${index}`);
  app.github.webhooks.take();
  app.github.webhooks.release();
  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal help"));

  expect(app.github.requests.some(({ status }) => status === 502)).toBe(true);
  expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
  expect(getBotOutput(pull).commentBodies).toHaveLength(1);
});

test("the sweep lists repositories concurrently, and no job sends requests while rate limited", async () => {
  const app = await startCartFixture();
  const { github } = app;
  for (let index = 0; index < 7; index++) await github.createRepository(`acme/library-${index}`);
  await app.waitUntilIdle();
  const countListings = (startIndex) =>
    github.requests.slice(startIndex).filter(({ path }) => path.endsWith("/pulls")).length;

  const firstIndex = github.requests.length;
  const concurrentListings = Promise.withResolvers();
  github.onRequest(({ path }) => {
    if (countListings(firstIndex) === 4) concurrentListings.resolve();
    return path.endsWith("/pulls") && concurrentListings.promise;
  });
  const rateLimitFailure = { status: 403, headers: { "retry-after": "1800" }, failureCount: 100 };
  const endRateLimit = github.failNext({ path: /\/pulls$/ }, rateLimitFailure);
  await app.runSweep();
  expect(countListings(firstIndex)).toBe(4);

  const rateLimitedIndex = github.requests.length;
  await app.runSweep();
  const pull = await app.openPull(buildCartFiles({ 30: BUGGY_LINES.query }));
  expect(github.requests.slice(rateLimitedIndex).filter(({ path }) => !path.includes("/app"))).toEqual([]);

  endRateLimit();
  await app.advanceClock("31 minutes");
  expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
});

test("without members: read, a team request is reported on the pull request and the repository", async () => {
  const policy = { trigger: "on-request", request_teams: ["acme/reviewers"] };
  const app = await startCartFixture({ policy });
  const listHealthIssueDetails = async () => {
    const [row] = await app.db.select().from(account);
    const repository = { policyProblems: [], misnamedPolicyPath: null };
    return listHealthIssues(
      repository,
      row,
      { spentMicroDollars: 0, limitMicroDollars: 1e6 },
      policy,
      [],
    ).flatMap(({ details }) => details);
  };
  const pull = await app.openPull(buildCartFiles({ 30: FIXED_LINES.query }));
  await app.runAndWaitUntilIdle(pull.requestReview("author", { team: "reviewers" }));

  expect((await app.getPullRow(pull)).attentionReasons).toEqual([expect.stringContaining("members: read")]);
  expect(getBotOutput(pull).check.summary).toContain("members: read");
  expect(await listHealthIssueDetails()).toEqual([expect.stringContaining("read access to members")]);
  expect(pull.reviews).toEqual([]);

  await app.runAndWaitUntilIdle(app.repo.grantAppPermissions({ members: "read" }));
  await app.runAndWaitUntilIdle(pull.addLabel("colleague", "bug"));
  expect(getBotOutput(pull).states).toEqual(["APPROVED"]);
  expect(pull.requestedReviewers).toEqual([]);
  expect([await listHealthIssueDetails(), (await app.getPullRow(pull)).attentionReasons]).toEqual([[], []]);
});

test("an enterprise that owns the App does not allowlist the account with the same ID", async () => {
  const app = await startCartFixture({ github: { enterpriseSlug: "globex" } });
  const { url, app: githubApp } = app.github;
  const pull = await app.openPull(buildCartFiles({ 30: FIXED_LINES.query }));

  expect([pull.reviews, pull.checkRuns, app.model.calls]).toEqual([[], [], []]);
  expect(
    await readAppProfile({
      url,
      apiUrl: `${url}/api/v3`,
      appId: githubApp.id,
      privateKey: githubApp.privateKey,
    }),
  ).toMatchObject({
    owner: { id: null, login: "globex" },
    settingsUrl: `${url}/enterprises/globex/settings/apps/tribunal`,
  });
});
