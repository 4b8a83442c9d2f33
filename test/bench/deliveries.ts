import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { type BenchmarkDeployment, withDeployment } from "./harness/deployment.ts";
import { startEmptyNext } from "./harness/empty-next.ts";
import { computePercentile } from "./harness/percentile.ts";
import { type LoadResult, sendWebhookLoad } from "./harness/webhook-load.ts";

const ROUND_COUNT = 3;
const ROUND_SECONDS = 3;
const REVIEW_LOAD_SECONDS = 15;

export async function measureDeliveries(): Promise<BenchmarkRow[]> {
  return [
    ...(await withDeployment({}, measureStorageRate)),
    ...(await withDeployment(
      { github: { latencyMs: 50 }, model: { firstTokenMs: 1000 } },
      measureDeliveriesDuringReviews,
    )),
  ];
}

/**
 * Measures deliveries stored per second. Each delivery opens a new pull request, which stores the most data. GitHub
 * requests hang, to block the worker.
 */
async function measureStorageRate(deployment: BenchmarkDeployment): Promise<BenchmarkRow[]> {
  const { github, sql, webhookUrl } = deployment;
  const [{ fsync }] = await sql`show fsync`;
  if (fsync !== "on")
    throw new Error(`fsync must be "on", but is "${fsync}". Use scripts/with-postgres --durable.`);

  const secret = github.app.webhookSecret;
  const bodies = (await openPulls(deployment, 1)).map((body) =>
    body.replaceAll('"number":1,', '"number":"NUMBER",'),
  );
  github.onRequest(() => new Promise(() => {}));
  const baselineServer = await startEmptyNext(secret);
  const rounds: { baseline: LoadResult; tribunal: LoadResult }[] = [];
  try {
    for (let roundIndex = 0; roundIndex <= ROUND_COUNT; roundIndex++) {
      const loadOptions = { secret, bodies, firstNumber: 1 + roundIndex * 1e6, seconds: ROUND_SECONDS };
      const baselineResult = await sendWebhookLoad({ ...loadOptions, url: baselineServer.url });
      if (baselineResult.responses.some(({ status }) => status !== 202))
        throw new Error(`The baseline route ${baselineServer.url} responded with a status other than 202`);
      rounds.push({
        baseline: baselineResult,
        tribunal: await sendWebhookLoad({ ...loadOptions, url: webhookUrl }),
      });
    }
  } finally {
    await baselineServer.close();
  }

  // The first round is a warm-up for both servers.
  const computeMedianRate = (serverName: "baseline" | "tribunal") =>
    computePercentile(
      rounds.slice(1).map((round) => round[serverName].requestsPerSecond),
      0.5,
    );
  const baselineRate = computeMedianRate("baseline");
  const lostCount = await countLostDeliveries(
    deployment,
    rounds.flatMap(({ tribunal }) => tribunal.responses),
  );
  return [
    buildBenchmarkRow("deliveries stored", computeMedianRate("tribunal"), "a second", {
      baseline: baselineRate,
      atLeast: 0.6 * baselineRate,
    }),
    buildBenchmarkRow("deliveries lost", lostCount, "deliveries", { atMost: 0 }),
  ];
}

/** Measures deliveries that refer to the pull requests under review, and so also saturate the `sync` queue. */
async function measureDeliveriesDuringReviews(deployment: BenchmarkDeployment): Promise<BenchmarkRow[]> {
  const { github, model, webhookUrl } = deployment;
  const bodies = await openPulls(deployment, 4);
  const loadOptions = { url: webhookUrl, secret: github.app.webhookSecret, bodies };
  const warmUpResult = await sendWebhookLoad({ ...loadOptions, seconds: ROUND_SECONDS });
  const initialCallCount = model.calls.length;
  const { responses, requestsPerSecond } = await sendWebhookLoad({
    ...loadOptions,
    seconds: REVIEW_LOAD_SECONDS,
  });
  const callCount = model.calls.length - initialCallCount;
  const p99Ms = computePercentile(
    responses.map(({ durationMs }) => durationMs),
    0.99,
  );
  const lostCount = await countLostDeliveries(deployment, [...warmUpResult.responses, ...responses]);
  return [
    buildBenchmarkRow("delivery's p99 while reviews run", p99Ms, "ms", { atMost: 80 }),
    buildBenchmarkRow("deliveries stored while reviews run", requestsPerSecond, "a second"),
    buildBenchmarkRow("deliveries lost while reviews run", lostCount, "deliveries", { atMost: 0 }),
    buildBenchmarkRow("model calls during the webhook load", callCount, "calls", { atLeast: 1 }),
  ];
}

/** Opens `pullsPerRepository` pull requests in each repository, and returns their undelivered webhook bodies. */
async function openPulls(
  { github, repos }: BenchmarkDeployment,
  pullsPerRepository: number,
): Promise<string[]> {
  for (let pullIndex = 0; pullIndex < pullsPerRepository; pullIndex++)
    for (const repo of repos) await repo.openPull({ files: SIGN_IN_FILES });
  return github.webhooks
    .take()
    .filter(({ event }) => event === "pull_request")
    .map(({ payload }) => JSON.stringify(payload));
}

/**
 * Kills the server, and counts the deliveries in `responses` that were rejected, not stored, or neither processed nor
 * queued.
 */
async function countLostDeliveries(
  { server, sql }: BenchmarkDeployment,
  responses: LoadResult["responses"],
): Promise<number> {
  await server.kill();
  const storedRows = await sql`
    select guid from delivery
    where pull_id is not null
      and (outcome is not null or pull_id::text in (select singleton_key from pgboss.job where name = 'sync'))`;
  const storedGuids = new Set(storedRows.map(({ guid }) => guid));
  return responses.filter(({ guid, status }) => status !== 202 || !storedGuids.has(guid)).length;
}
