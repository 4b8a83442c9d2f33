import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { WRITE_PERMITS_PER_MINUTE } from "#/db/queries/write-rate-limit.ts";
import { writeRateLimit } from "#/db/schema/index.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { CLEAN_FILES, listReviewAndCheckStates, UNSAFE_FILES } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

const WRITE_REQUEST_PATTERNS = {
  "the review": { method: "POST", path: /reviews$/ },
  "the summary": { method: "POST", path: /issues\/\d+\/comments$/ },
  "the new check": { method: "POST", path: /check-runs$/ },
  "the finished check": { method: "PATCH", path: /check-runs/ },
};

test("a failed write is applied exactly once, whether or not GitHub stored the first attempt", async () => {
  const app = await startSmallPanelApp();

  const { "the new check": newCheckPattern, ...laterWritePatterns } = WRITE_REQUEST_PATTERNS;
  const failureCases = [
    [
      "every write is stored",
      Object.values(WRITE_REQUEST_PATTERNS),
      { status: 502, shouldApplyRequest: true },
    ],
    ["the new check is lost", [newCheckPattern], { status: 0 }],
    ["the later writes are lost", Object.values(laterWritePatterns), { status: 0 }],
  ];

  for (const [title, patterns, failure] of failureCases) {
    const requestCount = app.github.requests.length;
    for (const pattern of patterns) app.github.failNext(pattern, failure);
    const pull = await app.openPull(UNSAFE_FILES, { title });
    for (const _ of patterns) await app.advanceClock("1 minute");

    expect(
      app.github.requests.slice(requestCount).filter(({ status }) => status === failure.status),
      title,
    ).toHaveLength(patterns.length);
    expect(
      [pull.reviews, pull.threads, pull.comments].map(({ length }) => length),
      title,
    ).toEqual([1, 1, 1]);
    expect(pull.checkRuns, title).toMatchObject([{ conclusion: "failure" }]);
    expect(
      (await app.loadPullHistory(pull)).effects.map(({ status }) => status),
      title,
    ).toEqual(["sent", "sent", "sent"]);
  }
});

test("a rate-limited query and a rate-limited review are each retried after the delay that GitHub specifies", async () => {
  const app = await startSmallPanelApp();
  const resetEpochSeconds = String(Math.ceil(Date.now() / 1000) + 1800);
  app.github.failNext(
    { path: /graphql/ },
    {
      status: 200,
      headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": resetEpochSeconds },
      body: { errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }] },
    },
  );
  app.github.failNext(WRITE_REQUEST_PATTERNS["the review"], {
    status: 403,
    headers: { "retry-after": "1800" },
    body: { message: "You have exceeded a secondary rate limit." },
  });
  const pull = await app.openPull(UNSAFE_FILES);

  for (const limitedRequestName of ["the query", "the review"]) {
    const requestCount = app.github.requests.length;
    await app.advanceClock("20 minutes");
    expect([app.github.requests.slice(requestCount), pull.reviews], limitedRequestName).toEqual([[], []]);
    await app.advanceClock("11 minutes");
  }

  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(pull.threads).toHaveLength(1);
});

test("writes over GitHub's hourly limit are deferred to the next hour, and each is sent once", async () => {
  const app = await startSmallPanelApp({ github: { limits: { creationsPerHour: 4 } } });
  const pulls = [
    await app.openPull(UNSAFE_FILES, { title: "First" }),
    await app.openPull(UNSAFE_FILES, { title: "Second" }),
  ];
  expect(app.github.requests.at(-1).status).toBe(403);
  expect(pulls[1].reviews).toEqual([]);

  const requestCount = app.github.requests.length;
  await app.advanceClock("30 minutes");
  expect(app.github.requests.slice(requestCount)).toEqual([]);

  app.github.advanceClock(3600_000);
  // Renews the token, because by the App's clock it is new and the App would wait for it to propagate.
  const [{ id }] = await app.services.github.listInstallations();
  await (await app.services.github.getInstallation(id)).getGitToken({ shouldRenew: true });
  await app.advanceClock("31 minutes");
  for (const pull of pulls) {
    expect([pull.reviews, pull.threads, pull.comments].map(({ length }) => length)).toEqual([1, 1, 1]);
    expect(pull.checkRuns).toMatchObject([{ conclusion: "failure" }]);
  }
});

test("an account at its write limit occupies no worker, retains no stale approval, and is processed later", async () => {
  const app = await startSmallPanelApp();
  const { db } = app;
  const approvedPull = await app.openPull(CLEAN_FILES, { title: "Earlier" });
  const requestCount = app.github.requests.length;
  // `takenAt` is in the future, so that the permits do not expire during a slow test.
  const takenAt = Array(WRITE_PERMITS_PER_MINUTE).fill(new Date(Date.now() + 30 * 60_000));
  await db.update(writeRateLimit).set({ takenAt });

  const pull = await app.openPull(UNSAFE_FILES);
  expect(await app.getPullRow(pull)).toMatchObject({ decision: "REQUEST_CHANGES" });
  expect(app.github.requests.slice(requestCount).filter(({ isWrite }) => isWrite)).toEqual([]);
  await app.runAndWaitUntilIdle(approvedPull.push(UNSAFE_FILES));
  expect(approvedPull.reviews).toMatchObject([{ state: "DISMISSED" }]);

  await db.delete(writeRateLimit);
  await app.advanceClock("32 minutes");
  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(pull.reviews).toHaveLength(1);
});

test("an invalid token is replaced, for git and for the API", async () => {
  const app = await startSmallPanelApp();
  const removeListener = app.github.onRequest(({ kind }) => {
    if (kind !== "git") return;
    removeListener();
    app.github.expireTokens();
  });
  const pull = await app.openPull(CLEAN_FILES);
  await app.advanceClock("1 minute");
  expect(listReviewAndCheckStates(pull)).toEqual(["APPROVED", "success"]);

  app.github.expireTokens();
  await app.runAndWaitUntilIdle(pull.addComment("author", "@tribunal help"));
  await app.advanceClock("1 minute");
  expect(getBotOutput(pull).commentBodies).toHaveLength(1);
});

test("a git error is retried only if it is transient and the pull request is open, and its cause is reported", async () => {
  const app = await startSmallPanelApp();

  const identityArgs = ["-c", "user.name=author", "-c", "user.email=author@example.com"];
  const runGit = (...args) =>
    execFileSync("git", ["-C", app.repo.gitDir, ...identityArgs, ...args], { encoding: "utf8" }).trim();
  runGit("branch", "unrelated", runGit("commit-tree", "main^{tree}", "-m", "Start again"));
  const unrelatedPull = await app.openPull(CLEAN_FILES, {
    fromGit: { dir: app.repo.gitDir, ref: "unrelated" },
  });
  expect(listReviewAndCheckStates(unrelatedPull)).toEqual(["action_required"]);
  expect(getBotOutput(unrelatedPull).summary).toMatch(/Review incomplete[\s\S]*no common ancestor\. Rebase/);
  expect((await app.loadPullHistory(unrelatedPull)).iterations).toMatchObject([{ errorCount: 1 }]);

  const endOutage = app.github.failNext({ path: /\.git\// }, { status: 500, failureCount: 100 });
  const unfetchedPull = await app.openPull(CLEAN_FILES);
  expect(listReviewAndCheckStates(unfetchedPull)).toEqual(["in_progress"]);
  for (let retryNumber = 1; retryNumber < 5; retryNumber++) await app.advanceClock("1 minute");
  expect(listReviewAndCheckStates(unfetchedPull)).toEqual(["action_required"]);
  expect(getBotOutput(unfetchedPull).summary).toContain("git fetch failed");

  const closedPull = await app.openPull(CLEAN_FILES, { title: "Closed" });
  await app.runAndWaitUntilIdle(closedPull.close());
  await app.runAndWaitUntilIdle(unfetchedPull.close());
  endOutage();
  await app.advanceClock("1 hour");
  expect(listReviewAndCheckStates(closedPull)).toEqual(["cancelled"]);
  expect((await app.loadPullHistory(closedPull)).iterations).toMatchObject([{ status: "stopped" }]);
  expect(app.model.calls).toEqual([]);
});

test("with over 100 comments, reviews and threads, the last page is read and the App's own posts are found", async () => {
  const app = await startSmallPanelApp();
  app.github.webhooks.hold();
  const pull = await app.repo.openPull({ files: UNSAFE_FILES });
  for (let number = 1; number <= 101; number++) {
    await pull.addComment("colleague", `Comment ${number}.`);
    const comments = [{ path: "src/run.ts", line: 1, body: `Thread ${number}.` }];
    await pull.submitReview("colleague", { event: "COMMENT", body: `Review ${number}.`, comments });
  }
  const [thread] = pull.threads;
  for (let number = 1; number <= 101; number++)
    await pull.replyToThread("colleague", thread, `Reply ${number}.`);
  app.github.failNext(WRITE_REQUEST_PATTERNS["the review"], { status: 502, shouldApplyRequest: true });
  app.github.failNext(WRITE_REQUEST_PATTERNS["the summary"], { status: 502, shouldApplyRequest: true });

  await app.runAndWaitUntilIdle(app.github.webhooks.send(app.github.webhooks.take()[0]));
  await app.advanceClock("1 minute");
  await app.advanceClock("1 minute");

  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect([pull.threads.length, getBotOutput(pull).summaries.length]).toEqual([102, 1]);
  const [{ inputSnapshot }] = await app.db.query.iteration.findMany();
  expect(inputSnapshot.subject.discussion.map(({ body }) => body)).toEqual(
    expect.arrayContaining(["Comment 101.", "Review 101.", "Thread 101.", "Reply 101."]),
  );
});
