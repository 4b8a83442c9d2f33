import type { PullHandle } from "#/test/fakes/github/index.ts";
import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import type { BenchmarkDeployment } from "./deployment.ts";

const BUSY_ACCOUNT_PULL_COUNT = 29;
const PULL_COUNT_PER_OTHER_ACCOUNT = 9;

export type OpenedPull = { pull: PullHandle; repositoryId: number; isBusy: boolean };

/** Opens 200 pull requests, the busy account's first, and then sends all their webhooks concurrently. */
export async function openBurst({
  github,
  repos,
}: BenchmarkDeployment): Promise<{ openedPulls: OpenedPull[]; startedAt: number }> {
  const [busyRepository, ...otherRepositories] = repos;
  const targetRepositories = [
    ...Array(BUSY_ACCOUNT_PULL_COUNT).fill(busyRepository),
    ...Array(PULL_COUNT_PER_OTHER_ACCOUNT).fill(otherRepositories).flat(),
  ];
  const openedPulls: OpenedPull[] = [];
  for (const repo of targetRepositories) {
    // A unique title prevents reviews from sharing a cached brief.
    const pull = await repo.openPull({
      title: `Sign in, variant ${openedPulls.length + 1}`,
      files: SIGN_IN_FILES,
    });
    openedPulls.push({ pull, repositoryId: repo.id, isBusy: repo === busyRepository });
  }
  const webhooks = github.webhooks.take();
  github.webhooks.release();
  const startedAt = Date.now();
  const statuses = await Promise.all(webhooks.map((delivery) => github.webhooks.send(delivery)));
  if (statuses.some((status) => status !== 202))
    throw new Error(`Expected only status 202 for webhooks, got ${[...new Set(statuses)]}`);
  return { openedPulls, startedAt };
}

/** Waits until `decisionCount` decisions are stored, and returns the timestamp of the last one. */
export async function waitForDecisions(
  { sql, waitUntil }: BenchmarkDeployment,
  decisionCount: number,
): Promise<number> {
  const listDecidedIterations = () =>
    sql`select ended_at from iteration where decision is not null order by ended_at desc`;
  await waitUntil(async () => (await listDecidedIterations()).length >= decisionCount);
  return (await listDecidedIterations())[0]?.ended_at.getTime();
}
