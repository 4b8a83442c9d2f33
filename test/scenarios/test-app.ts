import { eq, inArray, sql } from "drizzle-orm";
import { expect, onTestFinished } from "vitest";
import { loadPullContext, loadPullHistory } from "#/db/queries/pull-history.ts";
import { iteration, modelCall, policyVersion, stage as stageTable } from "#/db/schema/index.ts";
import { JOB_NOTIFICATION_CHANNEL } from "#/lib/adapters/queue/job-table.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { WriterAction } from "#/lib/domain/pull/action.ts";
import { ActionRejectedError, executeAction } from "#/lib/workflows/actions/execute-action.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { requestSweep } from "#/lib/workflows/sweep/sweep.ts";
import type { FilesByPath, PullHandle, PullOptions } from "#/test/fakes/github/index.ts";
import { isPostgres } from "#/test/support/database.ts";
import { acquirePooledDatabase } from "#/test/support/database-pool.ts";
import { startInProcess } from "#/test/support/in-process.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import {
  COLLABORATOR_ROLES,
  createTestEnvironment,
  type TestEnvironmentOptions,
} from "#/test/support/test-environment.ts";

export { getBotOutput } from "#/test/support/test-environment.ts";

/** A policy with one reviewer and no related code. It is faster, and sufficient to test post-review behaviour. */
export const SMALL_PANEL_POLICY: Partial<Policy> = {
  skip_reviewers: ["performance", "standards", "contracts", "spec"],
  context_tokens: 0,
};

export type TestApp = Awaited<ReturnType<typeof startTestApp>>;

/** Starts an in-process runtime with the repository acme/shop. The test fails if a fake records a violation. */
export async function startTestApp({
  files = { "README.md": "# Shop\n" },
  ...options
}: TestEnvironmentOptions & { files?: FilesByPath } = {}) {
  const pooledDatabase = isPostgres && !options.env?.DATABASE_URL ? await acquirePooledDatabase() : undefined;
  const environment = await createTestEnvironment({ ...options, databaseUrl: pooledDatabase?.url });
  const { github, model, panel } = environment;
  const repo = await github.createRepository("acme/shop", { files, collaborators: COLLABORATOR_ROLES });
  const tribunal = await startInProcess(environment, "http://tribunal.test", pooledDatabase?.database);
  const { runtime, waitUntilIdle, runAndWaitUntilIdle } = tribunal;
  const services = runtime.services as Services;
  onTestFinished(async () => {
    await tribunal.close();
    await environment.close();
    await pooledDatabase?.release();
    expect([...github.violations, ...model.violations]).toEqual([]);
  });

  const getPullRow = (pull: PullHandle, repositoryId = repo.id) => tribunal.getPullRow(pull, repositoryId);

  await waitUntilIdle();
  return {
    github,
    model,
    panel,
    repo,
    runtime,
    services,
    db: runtime.db,
    waitUntilIdle,
    runAndWaitUntilIdle,
    getPullRow,
    loadPullHistory: async (pull: PullHandle) => loadPullHistory(runtime.db, (await getPullRow(pull)).id),
    /** Returns the parsed model requests from `startIndex` on. */
    listModelRequests: (startIndex = 0) =>
      model.calls.slice(startIndex).map(({ request }) => parseModelRequest(request)),

    /** Opens a pull request that changes `files`, and waits until idle. */
    async openPull(files: FilesByPath, options: Partial<PullOptions> = {}) {
      const pull = await repo.openPull({ author: "author", title: "Change the shop", files, ...options });
      await waitUntilIdle();
      return pull;
    },

    /** Executes `action` as the maintainer on the last synced head. Returns "done" or the rejection message. */
    async submitAction(pull: PullHandle, action: WriterAction) {
      const pullContext = await loadPullContext(runtime.db, (await getPullRow(pull)).id);
      const user = { id: 1, login: "maintainer", isAdmin: true };
      const resultMessage = await executeAction(services, {
        pullContext,
        head: pullContext.pull.head ?? "",
        user,
        action,
      }).then(
        () => "done",
        (error) => (error instanceof ActionRejectedError ? error.message : Promise.reject(error)),
      );
      await waitUntilIdle();
      return resultMessage;
    },

    /** Loads the stages and model calls of every iteration of `pull`. */
    async loadStagesAndCalls(pull: PullHandle) {
      const iterationIds = runtime.db
        .select({ id: iteration.id })
        .from(iteration)
        .where(eq(iteration.pullId, (await getPullRow(pull)).id));
      return {
        stages: await runtime.db
          .select()
          .from(stageTable)
          .where(inArray(stageTable.iterationId, iterationIds)),
        calls: await runtime.db
          .select()
          .from(modelCall)
          .where(inArray(modelCall.iterationId, iterationIds))
          .orderBy(modelCall.id),
      };
    },

    /** Stores `body` as a new version of the policy layer for `scope`. */
    async setPolicy(body: Partial<Policy>, scope: "account" | "repository" = "repository") {
      const scopeId = scope === "account" ? repo.ownerId : repo.id;
      await runtime.db.insert(policyVersion).values({ scope, scopeId, body, author: "maintainer" });
    },

    /** Moves stored due times and usage times back by `interval`. Enqueues no job. */
    async advanceClock(interval: string) {
      const offset = sql`${interval}::interval`;
      await runtime.db.transaction(async (tx) => {
        await tx.execute(sql`update model_call set started_at = started_at - ${offset}`);
        await tx.execute(
          sql`update iteration set due_at = due_at - ${offset}, ended_at = ended_at - ${offset}`,
        );
        await tx.execute(sql`update account set rate_limited_until = rate_limited_until - ${offset}`);
        await tx.execute(sql`update effect set claimed_at = claimed_at - ${offset}`);
        await tx.execute(
          sql`update pgboss.job set start_after = start_after - ${offset} where name <> 'sweep'`,
        );
        await tx.execute(
          sql`select pg_notify(${JOB_NOTIFICATION_CHANNEL}, queue) from unnest(array['sync', 'iterate', 'probe']) queue`,
        );
      });
      await waitUntilIdle();
    },

    async runSweep() {
      await requestSweep(services, runtime.db);
      await waitUntilIdle();
    },
  };
}
