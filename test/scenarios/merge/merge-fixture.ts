import { sql } from "drizzle-orm";
import { expect } from "vitest";
import type { FilesByPath, PullHandle, PullOptions } from "#/test/fakes/github/index.ts";
import { startCartFixture } from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";

export const MERGE_LABEL = "auto-merge-allowed";
export const MERGE_REQUEST_PATTERN = { method: "PUT", path: /\/merge$/ };

export const reportPassingCheck = (pull: PullHandle) =>
  pull.reportCheck({ name: "build", conclusion: "success" });
export const addMergeLabel = (pull: PullHandle, login = "colleague") => pull.addLabel(login, MERGE_LABEL);
export const approvePull = (pull: PullHandle, login = "colleague") =>
  pull.submitReview(login, { event: "APPROVE" });
export const pushCommit = (pull: PullHandle) =>
  pull.push({ [`src/later-${pull.number}.ts`]: `// ${pull.head}\n` });

export async function reapplyMergeLabel(pull: PullHandle, login = "colleague") {
  await pull.removeLabel(login, MERGE_LABEL);
  await addMergeLabel(pull, login);
}

type PullAction = (pull: PullHandle) => unknown;
type MergePullOptions = Partial<PullOptions> & { isOwn?: boolean };

/**
 * Starts a test app with `merge: true`, in which each pull request adds a separate file.
 * Writes are limited to 75 per minute, so a test stalls if it exceeds that rate.
 */
export async function startMergeFixture({ policy, ...options }: Parameters<typeof startCartFixture>[0] = {}) {
  const app = await startCartFixture({ ...options, policy: { merge: true, ci_wait_seconds: 0, ...policy } });
  const { github, repo } = app;
  let pullCount = 0;
  let expectedMainTip = repo.getBranchTip("main");

  function createPull({ isOwn, ...pullOptions }: MergePullOptions = {}) {
    pullCount++;
    const files: FilesByPath = { [`src/feature-${pullCount}.ts`]: `export const feature = ${pullCount};\n` };
    return repo.openPull({ files, branch: `${isOwn ? "claude/" : ""}feature-${pullCount}`, ...pullOptions });
  }

  /** Runs `actions` on `pull`. The clock advances before each, because GitHub timestamps have one-second precision. */
  async function executeActions(pull: PullHandle, actions: PullAction[]) {
    for (const action of actions) {
      github.advanceClock(2000);
      await action(pull);
    }
  }

  /** Runs `actions` with webhook delivery suspended, then delivers the webhooks and waits until idle. */
  async function runActions(pull: PullHandle, ...actions: PullAction[]) {
    github.webhooks.hold();
    await executeActions(pull, actions);
    github.webhooks.release();
    await app.waitUntilIdle();
  }

  return {
    ...app,
    runActions,

    async openPullWithActions(pullOptions: MergePullOptions, ...actions: PullAction[]) {
      github.webhooks.hold();
      const pull = await createPull(pullOptions);
      await runActions(pull, ...actions);
      return pull;
    },

    /** Wraps `action` so that its webhooks are dropped. Pass the result to `runActions`. */
    withDroppedWebhooks:
      (action: PullAction): PullAction =>
      async (pull) => {
        const pendingDeliveries = github.webhooks.take();
        await action(pull);
        github.webhooks.take();
        for (const { event, action: name, payload } of pendingDeliveries)
          github.webhooks.publish(event, name, payload);
      },

    async advanceMergeClock(interval: string) {
      await app.db.execute(sql`update pull set head_seen_at = head_seen_at - ${interval}::interval`);
      await app.advanceClock(interval);
    },

    async commitToMain(files: FilesByPath) {
      expectedMainTip = await repo.commitFiles("main", files);
    },

    /** Asserts that `pull` is open, the default branch is unchanged and the summary contains `reason`. */
    expectUnmerged(pull: PullHandle, reason?: string) {
      expect({ state: pull.state, main: repo.getBranchTip("main") }).toEqual({
        state: "open",
        main: expectedMainTip,
      });
      if (reason) expect(getBotOutput(pull).summary).toContain(reason);
    },

    expectMerged(pull: PullHandle, login = "tribunal[bot]") {
      expect(pull, getBotOutput(pull).summary).toMatchObject({ state: "merged", mergedBy: login });
      expect(repo.listCommits("main")[0]?.parents[0]).toBe(expectedMainTip);
      expectedMainTip = repo.getBranchTip("main");
    },

    listMergeAttemptStatuses: ({ number }: PullHandle) =>
      github.requests
        .filter(({ path }) => path.endsWith(`/pulls/${number}/merge`))
        .map(({ status }) => status),
  };
}
