import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { type BenchmarkDeployment, withDeployment } from "./harness/deployment.ts";
import { connectInspectors, INSPECTOR_ENV } from "./harness/inspector.ts";

const REVIEW_COUNT = 200;
const WARM_UP_REVIEW_COUNT = 100;

/** The number of new functions per review, which is enough to fill the parse cache before `WARM_UP_REVIEW_COUNT`. */
const FUNCTIONS_PER_REVIEW = 2000;

/** Measures the server's heap after garbage collection, over reviews that each add new paths and new code. */
export function measureRetainedHeap(): Promise<BenchmarkRow[]> {
  return withDeployment({ env: INSPECTOR_ENV }, async (deployment) => {
    using inspectors = await connectInspectors(deployment.server.getOutput());
    deployment.github.webhooks.release();
    const heapMegabytesByReviewCount = new Map<number, number>();
    for (let reviewCount = 0; reviewCount < REVIEW_COUNT;) {
      reviewCount += await reviewOnePullPerRepository(deployment, reviewCount);
      if ([WARM_UP_REVIEW_COUNT, REVIEW_COUNT].includes(reviewCount))
        heapMegabytesByReviewCount.set(reviewCount, await inspectors.measureRetainedMegabytes());
    }
    const growthMegabytes =
      Number(heapMegabytesByReviewCount.get(REVIEW_COUNT)) -
      Number(heapMegabytesByReviewCount.get(WARM_UP_REVIEW_COUNT));
    return [
      buildBenchmarkRow(
        `retained heap after ${REVIEW_COUNT} reviews`,
        Number(heapMegabytesByReviewCount.get(REVIEW_COUNT)),
        "MB",
      ),
      buildBenchmarkRow(
        `retained heap: growth from ${WARM_UP_REVIEW_COUNT} to ${REVIEW_COUNT} reviews`,
        growthMegabytes,
        "MB",
        {
          atMost: 1,
        },
      ),
    ];
  });
}

/**
 * Opens one pull request in each of `repos`, numbering modules from `firstModuleIndex`. Waits for the reviews, and
 * returns their count.
 */
async function reviewOnePullPerRepository(
  { repos, waitUntil, isIdle }: BenchmarkDeployment,
  firstModuleIndex: number,
): Promise<number> {
  const pulls = [];
  for (const repo of repos) {
    const moduleIndex = firstModuleIndex + pulls.length;
    pulls.push(
      await repo.openPull({ title: `Add module ${moduleIndex}`, files: buildModuleFiles(moduleIndex) }),
    );
  }
  await waitUntil(() => pulls.every((pull) => getBotOutput(pull).check?.status === "completed"));
  await waitUntil(isIdle);
  return pulls.length;
}

function buildModuleFiles(moduleIndex: number): Record<string, string> {
  const functionSources = Array.from(
    { length: FUNCTIONS_PER_REVIEW },
    (_, functionIndex) => `function f${functionIndex}() {}\n`,
  );
  const fileEntries = Object.entries({ ...SIGN_IN_FILES, "src/handlers.ts": functionSources.join("") });
  return Object.fromEntries(
    fileEntries.map(([path, text]) => [
      `module-${moduleIndex}/${path}`,
      `${text}export const revision = ${moduleIndex};\n`,
    ]),
  );
}
