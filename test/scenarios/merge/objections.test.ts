import { expect, test } from "vitest";
import { addMergeLabel, approvePull, reportPassingCheck, startMergeFixture } from "./merge-fixture.ts";

const FEATURE_PATH = "src/feature-1.ts";
const CODEOWNERS = "* @maintainer\n/docs @colleague\n";

test("a pull request is enqueued once it has consent, and each objection dequeues it until it is withdrawn", async () => {
  const app = await startMergeFixture({ files: { CODEOWNERS } });
  app.repo.grantAppPermissions({ merge_queues: "read" });
  app.repo.requireMergeQueue("main");
  const files = { CODEOWNERS: null, "notes.txt": CODEOWNERS, [FEATURE_PATH]: "// A feature\n" };
  const pull = await app.openPullWithActions({ files }, addMergeLabel, reportPassingCheck);
  app.expectUnmerged(pull, "it changes `CODEOWNERS`");
  expect(pull.isQueued).toBe(false);

  await app.runActions(pull, approvePull);
  expect(app.repo.listCheckRuns(pull.queueCommit)).toMatchObject([
    { name: "Tribunal", conclusion: "success" },
  ]);
  const objections = [
    {
      raiseObjection: () =>
        pull.submitReview("maintainer", {
          event: "COMMENT",
          comments: [{ path: FEATURE_PATH, line: 1, body: "Wait for me." }],
        }),
      reason: `1 unresolved thread from \`maintainer\`, on \`${FEATURE_PATH}\``,
      withdrawObjection: () => pull.resolveThread("maintainer", pull.threads[0]),
    },
    {
      raiseObjection: () => pull.addLabel("maintainer", "do-not-merge/hold"),
      reason: "It is labelled `do-not-merge/hold`",
      withdrawObjection: () => pull.removeLabel("maintainer", "do-not-merge/hold"),
    },
    {
      raiseObjection: () => pull.edit({ title: "[WIP] Wipe the cache" }),
      reason: "The title marks it as unfinished",
      withdrawObjection: () => pull.edit({ title: "Wipe the cache" }),
    },
    {
      raiseObjection: () => pull.addComment("maintainer", "@tribunal pauseしてください"),
      reason: "Tribunal is paused",
      withdrawObjection: () => pull.addComment("maintainer", "@tribunal resumeしてください"),
    },
  ];
  for (const { raiseObjection, reason, withdrawObjection } of objections) {
    expect(pull.isQueued, reason).toBe(true);
    await app.runActions(pull, raiseObjection);
    expect(pull.isQueued, reason).toBe(false);
    app.expectUnmerged(pull, reason);
    await app.runActions(pull, withdrawObjection);
  }
  await app.runAndWaitUntilIdle(app.repo.advanceQueue());
  app.expectMerged(pull);
  expect(app.listMergeAttemptStatuses(pull)).toEqual([]);
});
