import { setTimeout as sleep } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import type { Database } from "#/db/database.ts";
import { pull as pullTable } from "#/db/schema/index.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { createRuntime } from "#/lib/server/runtime.ts";
import type { PullHandle } from "#/test/fakes/github/index.ts";
import type { TestEnvironment } from "./test-environment.ts";

/** Starts a runtime in this process, without a web server. `url` is the base URL of its links. */
export async function startInProcess({ github, env }: TestEnvironment, url: string, database?: Database) {
  const runtime = await createRuntime(readEnvironment(env), url, database);
  github.webhooks.target = runtime.receiveWebhook;

  /** Waits until no webhook is in flight and no job is running or due. A retry in backoff is not due. */
  async function waitUntilIdle() {
    for (let idleCheckCount = 0; ; await sleep(10)) {
      await runtime.jobs.waitForRunningJobs();
      await github.webhooks.waitUntilDelivered();
      idleCheckCount = (await runtime.jobs.isIdle()) ? idleCheckCount + 1 : 0;
      if (idleCheckCount === 2) return;
    }
  }

  return {
    runtime,
    waitUntilIdle,

    /** Awaits `actionPromise`, waits until the runtime is idle, and returns the resolved value. */
    async runAndWaitUntilIdle<Result>(actionPromise: Promise<Result>) {
      const resolvedValue = await actionPromise;
      await waitUntilIdle();
      return resolvedValue;
    },

    async getPullRow({ number }: PullHandle, repositoryId: number) {
      const [row] = await runtime.db
        .select()
        .from(pullTable)
        .where(and(eq(pullTable.repositoryId, repositoryId), eq(pullTable.number, number)));
      if (!row) throw new Error(`Pull request ${number} of repository ${repositoryId} has no database row`);
      return row;
    },

    async close() {
      github.webhooks.target = null;
      await runtime.close();
    },
  };
}
