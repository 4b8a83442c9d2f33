import type { SelfContainedWrite } from "#/lib/domain/pull/write.ts";
import { expectOnGitHub, expectRejection, type SmokeContext } from "./context.ts";
import { APP_COMMIT } from "./sample-change.ts";
import { fetchCommit } from "./scratch-pull.ts";

/** Pushes a commit as the App, tests the compare-and-swap of a push and of a merge, and leaves a neutral check run. */
export async function checkCommitWrites(context: SmokeContext): Promise<void> {
  const { report, installation, userApi, pull } = context;
  const sendWrite = (write: SelfContainedWrite, replacedId: number | null = null): Promise<number | null> =>
    installation.executeWrite(pull, write, replacedId);
  const parent = await fetchCommit(userApi, pull, pull.headCommit);
  const [sha] = (await installation.createCommits(pull, parent, [APP_COMMIT])) as [string];
  const moveBranchFrom = (expectedSha: string): Promise<number | null> =>
    sendWrite({ kind: "move-branch", branch: pull.headBranch, from: expectedSha, sha });

  const outdatedMoveResult = await expectRejection(409, moveBranchFrom(pull.baseCommit));
  const hasMoved = await report.checkAssumption("update-refs", async () => {
    await moveBranchFrom(pull.headCommit);
    return expectOnGitHub(context, sha, ({ head }) => head);
  });

  if (hasMoved) {
    // A rejection proves the comparison only if the same mutation succeeds with the current SHA.
    report.recordResult("update-refs-outdated-sha", outdatedMoveResult);
    await report.checkAssumption("signed-commit", () =>
      expectOnGitHub(context, { isSignedByGitHub: true }, ({ commits }) => ({
        isSignedByGitHub: commits.find((commit) => commit.sha === sha)?.isSignedByGitHub,
      })),
    );
    await report.checkAssumption("merge-outdated-sha", async () => {
      // GitHub returns 405 until it has computed mergeability.
      const mergeabilityResult = await expectOnGitHub(
        context,
        { hasConflicts: false },
        ({ hasConflicts }) => ({
          hasConflicts,
        }),
      );
      if (mergeabilityResult.status !== "passed") return { ...mergeabilityResult, status: "not_checked" };
      const [method = "merge"] = (await installation.readPull(pull)).repository.mergeMethods;
      return expectRejection(409, sendWrite({ kind: "merge", head: pull.headCommit, method }));
    });
  } else {
    report.skipDependents("update-refs", ["update-refs-outdated-sha", "signed-commit", "merge-outdated-sha"]);
  }

  await report.checkAssumption("check-run-update", async () => {
    const head = hasMoved ? sha : pull.headCommit;
    const write = {
      kind: "check",
      head,
      detailsUrl: pull.url,
      conclusion: "neutral",
      summary: "A test.",
    } as const;
    const checkRunId = await sendWrite({ ...write, title: "Created" });
    await sendWrite({ ...write, title: "Updated" }, checkRunId);
    return expectOnGitHub(context, { id: checkRunId, title: "Updated" }, ({ ownCheck }) => ({
      id: ownCheck?.id,
      title: ownCheck?.title,
    }));
  });
}
