import { loadNpmChange, type PackageName } from "#/test/support/npm-changes.ts";
import { type BenchmarkRow, buildBenchmarkRow, computeMedian } from "./harness/benchmark-row.ts";
import { PR_AGENT_RESULTS } from "./harness/pr-agent.ts";
import type { BenchmarkServer } from "./harness/server.ts";
import { createMirroredRepository, measureReview, withWarmServer } from "./harness/timed-review.ts";

const RUN_COUNT = 3;
const MAX_RATIO_TO_BASELINE = 0.33;
const MAX_REQUEST_COUNT = 12;

/** The `effect` change exceeds 2 MB, and has a file larger than one part. The others were not used for tuning. */
const ADDITIONAL_CHANGES = [
  { name: "effect", atMost: 2.5 },
  { name: "express" },
  { name: "undici" },
] as const;

/**
 * Measures the time from the webhook to the posted review, with a zero-latency model, and compares it with
 * `PR_AGENT_RESULTS`.
 */
export async function measureReviewTime(): Promise<BenchmarkRow[]> {
  const packageNames = PR_AGENT_RESULTS.map(({ name }) => name);
  const runs: Awaited<ReturnType<typeof measureChanges>>[] = [];
  while (runs.length < RUN_COUNT)
    runs.push(await withWarmServer((server) => measureChanges(server, packageNames)));
  return PR_AGENT_RESULTS.flatMap(
    ({ name, durationSeconds: baselineSeconds, requestCount: baselineRequestCount }, index) => [
      buildBenchmarkRow(
        `webhook to review, ${name}`,
        computeMedian(runs.map((run) => run[index].durationSeconds)),
        "s",
        {
          baseline: baselineSeconds,
          atMost: MAX_RATIO_TO_BASELINE * baselineSeconds,
        },
      ),
      buildBenchmarkRow(`GitHub requests, ${name}`, runs[0][index].requestCount, "requests", {
        baseline: baselineRequestCount,
        atMost: MAX_REQUEST_COUNT,
      }),
    ],
  );
}

/** Measures, once each, the changes without a PR-Agent baseline, and first reviews that include the clone. */
export function measureAdditionalChanges(): Promise<BenchmarkRow[]> {
  return withWarmServer(async (server) => {
    const rows: BenchmarkRow[] = [];
    for (const { name, ...benchmarkTarget } of ADDITIONAL_CHANGES) {
      const [{ durationSeconds: reviewSeconds }] = await measureChanges(server, [name]);
      rows.push(buildBenchmarkRow(`webhook to review, ${name}`, reviewSeconds, "s", benchmarkTarget));
    }
    for (const name of ["immer", "rxjs"] as const) {
      const change = await loadNpmChange(name);
      const { durationSeconds: reviewSeconds } = await measureReview(
        server,
        await server.createRepository(change),
        change,
      );
      rows.push(buildBenchmarkRow(`webhook to review with no mirror, ${name}`, reviewSeconds, "s"));
    }
    return rows;
  });
}

async function measureChanges(server: BenchmarkServer, packageNames: PackageName[]) {
  const measurements: { durationSeconds: number; requestCount: number }[] = [];
  for (const name of packageNames) {
    const change = await loadNpmChange(name);
    const repo = await createMirroredRepository(server, change);
    const { durationSeconds: reviewSeconds, apiRequests } = await measureReview(server, repo, change);
    measurements.push({ durationSeconds: reviewSeconds, requestCount: apiRequests.length });
  }
  return measurements;
}
