import { expect, test } from "vitest";
import type { PullHandle } from "#/test/fakes/github/index.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import {
  addMergeLabel,
  approvePull,
  MERGE_REQUEST_PATTERN,
  pushCommit,
  reapplyMergeLabel,
  reportPassingCheck,
  startMergeFixture,
} from "./merge-fixture.ts";

test("a pull request from a fork is merged by a method that both the policy and the repository allow, and only at the labelled head", async () => {
  const app = await startMergeFixture({ policy: { merge_method: "squash" } });
  const { github, repo, runActions, expectUnmerged } = app;
  repo.setMergeMethods({ squash: false });
  const pull = await app.openPullWithActions({ fork: true }, addMergeLabel, reportPassingCheck);
  expectUnmerged(pull, "The repository does not allow `merge_method: squash`");

  const removeListener = github.onRequest(
    ({ path }) => MERGE_REQUEST_PATTERN.path.test(path) && pushCommit(pull).then(removeListener),
  );
  await app.setPolicy({ merge_method: "rebase" });
  await app.runSweep();
  expect(app.listMergeAttemptStatuses(pull)).toEqual([409]);
  expectUnmerged(pull, "was not given for this commit");

  await app.setPolicy({ merge_method: "auto" });
  await runActions(pull, reapplyMergeLabel, reportPassingCheck);
  app.expectMerged(pull);
  expect(repo.listCommits("main")[0]?.parents[1]).toBe(pull.head);
  const mergeRequests = github.requests.filter(({ path }) => MERGE_REQUEST_PATTERN.path.test(path));
  expect(mergeRequests.map(({ body }) => JSON.parse(body).merge_method)).toEqual(["rebase", "merge"]);
});

test("a rejected merge is retried when its cause changes, and an inconclusive merge is verified before a retry", async () => {
  const app = await startMergeFixture({ env: { LOG_LEVEL: "silent" }, policy: { mode: "advise" } });
  const { github, runActions, advanceMergeClock, expectUnmerged } = app;

  app.repo.requireApprovals(1);
  const pull = await app.openPullWithActions({}, addMergeLabel, reportPassingCheck);
  await app.runSweep();
  expectUnmerged(pull, "At least 1 approving review is required");
  expect(app.listMergeAttemptStatuses(pull)).toEqual([405]);

  github.failNext(MERGE_REQUEST_PATTERN, {
    status: 403,
    body: { message: "Resource not accessible by integration" },
    failureCount: 2,
  });
  await runActions(pull, approvePull);
  await runActions(pull, () => pull.addComment("outsider", "@tribunal review"));
  expect(app.listMergeAttemptStatuses(pull)).toEqual([405, 403]);
  await runActions(pull, reapplyMergeLabel);
  expectUnmerged(pull, "Resource not accessible");

  github.failNext(MERGE_REQUEST_PATTERN, { status: 502 });
  const removeListener = github.onRequest(
    ({ path }) =>
      MERGE_REQUEST_PATTERN.path.test(path) && pull.addLabel("colleague", "wip").then(removeListener),
  );
  await runActions(pull, () => pull.addComment("colleague", "@tribunal review"));
  await advanceMergeClock("1 minute");
  expectUnmerged(pull, "It is labelled `wip`");

  github.failNext(MERGE_REQUEST_PATTERN, { status: 502, shouldApplyRequest: true });
  await runActions(pull, () => pull.removeLabel("colleague", "wip"));
  await advanceMergeClock("1 minute");
  app.expectMerged(pull);
  expect(getBotOutput(pull).summary).not.toContain("needs attention");
  expect(app.listMergeAttemptStatuses(pull)).toEqual([405, 403, 403, 502, 502]);
  const mergeRequest = github.requests.findLast(({ path }) => MERGE_REQUEST_PATTERN.path.test(path));
  expect(JSON.parse(mergeRequest.body).merge_method).toBe("squash");
});

test("the App retains a user's merge queue entry, does not re-enqueue a dequeued commit, and reports a rejected dequeue request", async () => {
  const app = await startMergeFixture();
  const { github, repo, runActions, openPullWithActions, expectMerged, expectUnmerged } = app;
  repo.grantAppPermissions({ merge_queues: "read" });
  repo.requireMergeQueue("main");
  const listMergeGroupChecks = ({ queueCommit }: PullHandle) =>
    repo.listCheckRuns(queueCommit ?? "").map(({ name, conclusion }) => `${name}: ${conclusion}`);
  const addBlockingLabel = (pull: PullHandle) => pull.addLabel("colleague", "wip");
  const advanceMergeQueue = () => app.runAndWaitUntilIdle(repo.advanceQueue());

  const manuallyQueuedPull = await openPullWithActions({}, addBlockingLabel);
  await runActions(manuallyQueuedPull, () => manuallyQueuedPull.enqueue("maintainer"));
  expect(listMergeGroupChecks(manuallyQueuedPull)).toEqual(["Tribunal: success"]);
  await advanceMergeQueue();
  expectMerged(manuallyQueuedPull, "maintainer");

  const dequeuedPull = await openPullWithActions({}, addMergeLabel, reportPassingCheck);
  await runActions(dequeuedPull, () => dequeuedPull.dequeue("github-merge-queue[bot]"));
  await app.runSweep();
  expect(dequeuedPull.isQueued).toBe(false);
  expectUnmerged(dequeuedPull, "will not queue this commit again");

  await runActions(dequeuedPull, pushCommit, reapplyMergeLabel, reportPassingCheck);
  expect(dequeuedPull.isQueued).toBe(true);
  const errorBody = { errors: [{ type: "FORBIDDEN", message: "The queue is locked" }] };
  github.failNext({ body: /dequeuePullRequest/ }, { status: 200, body: errorBody });
  await runActions(dequeuedPull, addBlockingLabel, () => app.commitToMain({ "NEWS.md": "News\n" }));
  expect(listMergeGroupChecks(dequeuedPull)).toEqual([]);
  await advanceMergeQueue();
  expectUnmerged(dequeuedPull, "GitHub refused to take it out of the merge queue");
});
