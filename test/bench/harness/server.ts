import { setTimeout as sleep } from "node:timers/promises";
import type { PullHandle, PullOptions, RepositoryHandle } from "#/test/fakes/github/index.ts";
import type { NpmChange } from "#/test/support/npm-changes.ts";
import { startProduction } from "#/test/support/production.ts";
import {
  COLLABORATOR_ROLES,
  createTestEnvironment,
  getBotOutput,
  isRepositorySwept,
  type TestEnvironmentOptions,
} from "#/test/support/test-environment.ts";
import { pollUntil } from "./poll-until.ts";

export type BenchmarkServer = Awaited<ReturnType<typeof startServer>>;

/** The server counts as idle after this interval without a GitHub request, as its job queue is not visible here. */
const IDLE_INTERVAL_MS = 400;

/** Starts the production build with both fakes and HTTP webhooks. Closing throws if a fake recorded a violation. */
export async function startServer(options: TestEnvironmentOptions = {}) {
  const environment = await createTestEnvironment(options);
  const { github, model, panel } = environment;
  const tribunal = await startProduction(environment.env);
  github.webhooks.target = `${tribunal.url}/api/github/webhook`;
  let repositoryCount = 0;

  const waitUntil = (predicate: () => unknown) => pollUntil(predicate, 3, tribunal.getOutput);

  async function waitUntilIdle() {
    for (let requestCount = -1; requestCount < github.requests.length; await sleep(IDLE_INTERVAL_MS)) {
      await github.webhooks.waitUntilDelivered();
      requestCount = github.requests.length;
    }
  }

  /**
   * Calls `triggerReview`, waits for the check on the pull request's head to complete, and returns the measurements.
   */
  async function observeReview(triggerReview: () => Promise<PullHandle>) {
    github.webhooks.hold();
    const pull = await triggerReview();
    const initialCounts = {
      calls: model.calls.length,
      requests: github.requests.length,
      reviews: pull.reviews.length,
    };
    const isCheckCompleted = () => getBotOutput(pull).check?.status === "completed";

    const deliveredAt = Date.now();
    github.webhooks.release();
    const reviewedAt = await waitUntil(
      () => pull.reviews.length > initialCounts.reviews || isCheckCompleted(),
    );
    await waitUntil(isCheckCompleted);
    await waitUntilIdle();

    const calls = model.calls.slice(initialCounts.calls);
    // The token request is counted even if the token was created earlier.
    const apiRequests = github.requests.filter(
      ({ kind, path }, index) =>
        kind !== "git" && (index >= initialCounts.requests || path.endsWith("/access_tokens")),
    );
    return { pull, calls, apiRequests, deliveredAt, reviewedAt };
  }

  await waitUntilIdle();
  return {
    github,
    model,
    panel,
    observeReview,

    /** Returns the seconds from delivering the webhooks of `triggerEvent` until `isDone` returns a truthy value. */
    async measureLatency(triggerEvent: () => Promise<unknown>, isDone: () => unknown) {
      github.webhooks.hold();
      await triggerEvent();
      const deliveredAt = Date.now();
      github.webhooks.release();
      const doneAt = await waitUntil(isDone);
      await waitUntilIdle();
      return (doneAt - deliveredAt) / 1000;
    },

    /** Creates a repository at the change's base. Connecting it triggers a sweep, which is not part of a review. */
    async createRepository({ name, dir, base }: NpmChange) {
      const repo = await github.createRepository(`acme/${name}-${++repositoryCount}`, {
        fromGit: { dir, ref: base },
        collaborators: COLLABORATOR_ROLES,
      });
      await waitUntil(() => isRepositorySwept(github, repo));
      await waitUntilIdle();
      return repo;
    },

    openPull: (
      repo: RepositoryHandle,
      { name, dir, head }: NpmChange,
      pullOptions: Partial<PullOptions> = {},
    ) =>
      observeReview(() =>
        repo.openPull({ title: `Release ${name}`, fromGit: { dir, ref: head }, ...pullOptions }),
      ),

    async close() {
      await tribunal.stop();
      await environment.close();
      const violations = [...github.violations, ...model.violations];
      if (violations.length > 0) throw new Error(violations.join("\n"));
    },
  };
}

export async function withServer<Result>(
  options: TestEnvironmentOptions,
  callback: (server: BenchmarkServer) => Promise<Result>,
) {
  const server = await startServer(options);
  return callback(server).finally(server.close);
}
