import { expect, test } from "vitest";
import {
  addMergeLabel,
  approvePull,
  reapplyMergeLabel,
  reportPassingCheck,
  startMergeFixture,
} from "./merge-fixture.ts";

const STALE_LABEL_REASON = "was not given for this commit and base";

test("a label and an approval apply only to their original head and base, with or without webhooks", async () => {
  const app = await startMergeFixture();
  const { repo, runActions, withDroppedWebhooks, expectUnmerged } = app;
  const releaseTip = await repo.commitFiles("release", { "RELEASE.md": "1.0\n" });

  // Without its webhook, a label does not apply to a head that first appeared in the same sync.
  const pull = await app.openPullWithActions(
    { isOwn: true },
    withDroppedWebhooks(addMergeLabel),
    reportPassingCheck,
  );
  expectUnmerged(pull, STALE_LABEL_REASON);

  // The label and the approval are each sufficient, and GitHub retains the approval after both updates.
  for (const updateBranch of [pull.rebase, pull.mergeBaseBranch]) {
    await app.commitToMain({ "NEWS.md": `After ${pull.head}\n` });
    await runActions(pull, reapplyMergeLabel, approvePull, () => updateBranch(), reportPassingCheck);
    expectUnmerged(pull, STALE_LABEL_REASON);
  }

  await runActions(pull, () => pull.reportCheck({ name: "build" }), reapplyMergeLabel, approvePull);
  expectUnmerged(pull, "✅ **Consent:**");
  await runActions(
    pull,
    withDroppedWebhooks(() => pull.changeBase("release")),
    withDroppedWebhooks(() => pull.changeBase("main")),
    reportPassingCheck,
  );
  expectUnmerged(pull, STALE_LABEL_REASON);
  expect(repo.getBranchTip("release")).toBe(releaseTip);

  await runActions(pull, withDroppedWebhooks(reapplyMergeLabel));
  await app.runSweep();
  app.expectMerged(pull);
});
