import { expect, test } from "vitest";
import type { PullHandle } from "#/test/fakes/github/index.ts";
import {
  addMergeLabel,
  approvePull,
  reapplyMergeLabel,
  reportPassingCheck,
  startMergeFixture,
} from "./merge-fixture.ts";

const createCheckAction = (name: string, conclusion?: string) => (pull: PullHandle) =>
  pull.reportCheck({ name, conclusion });
const createStatusAction = (state) => (pull: PullHandle) => pull.reportStatus({ context: "deploy", state });
const createReviewRequestAction = (reviewer) => (pull: PullHandle) => pull.requestReview("author", reviewer);

test("a merge requires passing check runs and commit statuses, after `ci_wait_seconds`", async () => {
  const app = await startMergeFixture({ policy: { ci_wait_seconds: 60 } });
  const { github, runActions, advanceMergeClock, openPullWithActions, expectMerged, expectUnmerged } = app;

  const pull = await openPullWithActions({}, addMergeLabel);
  expectUnmerged(pull, "No CI has reported yet");

  const requestCount = github.requests.length;
  await advanceMergeClock("2 minutes");
  await app.runSweep();
  const newRequests = github.requests.slice(requestCount);
  expect(newRequests.filter(({ isWrite }) => isWrite)).toEqual([]);
  expect(newRequests.filter(({ kind }) => kind === "graphql")).toHaveLength(2);

  await advanceMergeClock("9 minutes");
  expectUnmerged(pull, "No CI has reported in ten minutes");
  expect((await app.getPullRow(pull)).attentionReasons).toHaveLength(1);

  await runActions(pull, createCheckAction("build"), createStatusAction("success"));
  expectUnmerged(pull, "Waiting for `build`");
  await runActions(pull, createCheckAction("build", "failure"));
  expectUnmerged(pull, "`build` failed");
  await runActions(pull, reportPassingCheck, createStatusAction("pending"));
  expectUnmerged(pull, "Waiting for `deploy`");
  await runActions(pull, createStatusAction("error"));
  expectUnmerged(pull, "`deploy` failed");
  await runActions(pull, createStatusAction("success"), createCheckAction("Tribunal", "failure"));
  expectUnmerged(pull, "`Tribunal` failed");
  await runActions(pull, () => pull.startWorkflow(), createCheckAction("Tribunal", "success"));
  expectUnmerged(pull, "Waiting for `CI`");

  await runActions(
    pull,
    () => pull.convertToDraft(),
    () => pull.endWorkflow(),
  );
  expectUnmerged(pull, "It is a draft");
  await advanceMergeClock("5 minutes");
  await runActions(pull, () => pull.markReady());
  expectUnmerged(pull, "Other checks may not have started yet");
  await advanceMergeClock("1 minute");
  expectMerged(pull);
});

test("a failed or stuck workflow blocks the merge until it is re-run, and so does a status on any result page", async () => {
  const { github, runActions, openPullWithActions, getPullRow, expectMerged, expectUnmerged } =
    await startMergeFixture();
  const createWorkflowAction = (workflow?) => (pull: PullHandle) => pull.runWorkflow(workflow);
  const reportMatrixStatuses = async (pull: PullHandle) => {
    for (let jobIndex = 0; jobIndex < 100; jobIndex++)
      await pull.reportStatus({ context: `job ${jobIndex}`, state: "success" });
    github.webhooks.take();
  };

  const runBrokenWorkflow = createWorkflowAction({ name: "Release", hasStartupFailure: true });
  const pull = await openPullWithActions(
    {},
    addMergeLabel,
    createWorkflowAction(),
    createCheckAction("build", "failure"),
    createWorkflowAction(),
    reportPassingCheck,
    runBrokenWorkflow,
  );
  expectUnmerged(pull, "**CI:** `Release` failed");
  await runActions(
    pull,
    async () => {
      github.advanceClock(-7200_000);
      await pull.runWorkflow({ name: "Deploy", isQueued: true });
      github.advanceClock(7200_000);
    },
    createWorkflowAction({ name: "Release" }),
    reportPassingCheck,
  );
  expectUnmerged(pull, "queued for over an hour: `Deploy`");
  expect((await getPullRow(pull)).attentionReasons).toHaveLength(1);
  await runActions(
    pull,
    reportMatrixStatuses,
    createStatusAction("error"),
    createWorkflowAction({ name: "Deploy" }),
    reportPassingCheck,
  );
  expectUnmerged(pull, "**CI:** `deploy` failed");
  await runActions(pull, createStatusAction("success"));
  expectMerged(pull);
});

test("a repeated review request to a user or a team blocks the merge, even from an earlier timeline page", async () => {
  const { github, runActions, openPullWithActions, expectMerged, expectUnmerged } = await startMergeFixture();
  const requestTeamReview = createReviewRequestAction({ team: "payments" });
  const withdrawTeamRequest = (pull: PullHandle) => pull.removeTeamRequest("author", "payments");

  const pull = await openPullWithActions(
    {},
    requestTeamReview,
    withdrawTeamRequest,
    requestTeamReview,
    addMergeLabel,
    reportPassingCheck,
  );
  expectUnmerged(pull, "Another review was requested from `a team`");

  await runActions(pull, approvePull, createReviewRequestAction({ user: "colleague" }), withdrawTeamRequest);
  expectUnmerged(pull, "Another review was requested from `colleague`.");

  await runActions(pull, async () => {
    for (let roundIndex = 0; roundIndex < 100; roundIndex++) {
      await pull.addLabel("triager", "noise");
      await pull.removeLabel("triager", "noise");
    }
    github.webhooks.take();
    await reapplyMergeLabel(pull);
  });
  expectUnmerged(pull, "Another review was requested from `colleague`.");
  await runActions(pull, approvePull);
  expectMerged(pull);
});

test("a blocking label, an open parent pull request, a conflict or an invalid policy file blocks the merge", async () => {
  const app = await startMergeFixture();
  const {
    repo,
    runActions,
    advanceMergeClock,
    openPullWithActions,
    commitToMain,
    expectMerged,
    expectUnmerged,
  } = app;
  const editPullBody = (pull: PullHandle) => pull.edit({ body: "Look again." });

  const pull = await openPullWithActions(
    { isOwn: true },
    (targetPull) => targetPull.addLabel("triager", "Do Not Merge"),
    approvePull,
    reportPassingCheck,
  );
  expectUnmerged(pull, "It is labelled `Do Not Merge`");

  const stackedPull = await openPullWithActions({ base: pull.branch }, addMergeLabel, reportPassingCheck);
  expectUnmerged(stackedPull, `It is stacked on #${pull.number}`);
  expect(repo.getBranchTip(pull.branch)).toBe(pull.head);
  await runActions(stackedPull, () => stackedPull.close());

  await commitToMain({ "src/feature-1.ts": "// Another feature\n" });
  await runActions(pull, () => pull.removeLabel("triager", "Do Not Merge"));
  expectUnmerged(pull, "It conflicts with its base");

  await commitToMain({ "src/feature-1.ts": null, ".tribunal.yml": "block_at_p: 2\n" });
  await runActions(pull, editPullBody);
  expectUnmerged(pull, "The policy file is invalid");

  await commitToMain({ ".tribunal.yml": null });
  await runActions(pull, () => pull.addLabel("triager", "wip"));
  repo.delayMergeability();
  await commitToMain({ "NEWS.md": "News\n" });
  await runActions(pull, () => pull.removeLabel("triager", "wip"));
  expectUnmerged(pull, "GitHub is checking for conflicts");
  await advanceMergeClock("1 minute");
  expectMerged(pull);
});
