import { getBotOutput } from "#/test/support/test-environment.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { openBurst, waitForDecisions } from "./harness/burst.ts";
import { type BenchmarkDeployment, withDeployment } from "./harness/deployment.ts";

/** A review makes one model call each for five reviewers, the critic and the judge. */
const CALLS_PER_REVIEW = 7;

/**
 * Measures a burst of pull requests on two workers, which share each account's write rate limit. The model's latency is
 * low, so that GitHub writes are the bottleneck.
 */
export function measureBurst(): Promise<BenchmarkRow[]> {
  return withDeployment({ github: { latencyMs: 50 }, model: { firstTokenMs: 100 } }, async (deployment) => {
    const { github, model, waitUntil } = deployment;
    await deployment.addWorker();
    const { openedPulls, startedAt } = await openBurst(deployment);
    await waitForDecisions(deployment, openedPulls.length);
    await waitUntil(() => openedPulls.every(({ pull }) => getBotOutput(pull).check?.status === "completed"));
    const elapsedSeconds = (Date.now() - startedAt) / 1000;
    await waitUntil(deployment.isIdle);

    const singleReviewPulls = openedPulls.filter(
      ({ pull }) => getBotOutput(pull).reviews.length === 1 && getBotOutput(pull).summaries.length === 1,
    );
    const rateLimitedRequests = github.requests.filter(({ status }) => status === 403 || status === 429);
    return [
      buildBenchmarkRow("burst: pull requests with one review", singleReviewPulls.length, "pull requests", {
        atLeast: openedPulls.length,
      }),
      buildBenchmarkRow("burst: model calls", model.calls.length, "calls", {
        atMost: openedPulls.length * CALLS_PER_REVIEW,
      }),
      buildBenchmarkRow("burst: last check completed", elapsedSeconds, "s"),
      buildBenchmarkRow("burst: peak memory of either worker", deployment.getPeakMegabytes(), "MB", {
        atMost: 1024,
      }),
      buildBenchmarkRow("burst: requests over GitHub's limits", rateLimitedRequests.length, "requests", {
        atMost: 0,
      }),
      ...(await measureFairness(deployment)),
    ];
  });
}

/** Measures whether the busy account, which enqueued first and has throttled writes, starves the other accounts. */
async function measureFairness({ sql, repos }: BenchmarkDeployment): Promise<BenchmarkRow[]> {
  const busyRepositoryId = repos[0]?.id as number;
  const [{ maxConcurrency }] = await sql`
    with busy as (
      select started_at, ended_at from iteration join pull on pull.id = pull_id where repository_id = ${busyRepositoryId})
    select max((select count(*) from busy other
      where other.started_at <= busy.started_at and other.ended_at > busy.started_at))::int as "maxConcurrency" from busy`;
  const [{ seconds: maxWaitSeconds }] = await sql`
    select max(extract(epoch from sent_at - ended_at))::float as seconds
    from iteration join pull on pull.id = iteration.pull_id join effect on effect.pull_id = pull.id
    where repository_id <> ${busyRepositoryId} and write ->> 'kind' = 'review'`;
  return [
    buildBenchmarkRow("burst: maximum concurrent reviews for the busy account", maxConcurrency, "reviews", {
      atMost: 4,
    }),
    buildBenchmarkRow("burst: others' longest wait from decision to posted review", maxWaitSeconds, "s", {
      atMost: 15,
    }),
  ];
}
