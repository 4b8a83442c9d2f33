import { eq } from "drizzle-orm";
import { loadPullContext, loadPullHistory } from "#/db/queries/pull-history.ts";
import { iteration, modelCall } from "#/db/schema/index.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { findRemainingReviewEstimate } from "#/lib/domain/report/remaining-review-estimate.ts";
import { executeAction } from "#/lib/workflows/actions/execute-action.ts";
import { startInProcess } from "#/test/support/in-process.ts";
import { loadNpmChange, type NpmChange } from "#/test/support/npm-changes.ts";
import { COLLABORATOR_ROLES, createTestEnvironment, getBotOutput } from "#/test/support/test-environment.ts";
import { loadUsageProfile, type UsageProfileName } from "#/test/support/usage-profile.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { loadPlainHunks } from "./harness/plain-diff.ts";
import { seedDefects } from "./harness/seeded-defects.ts";
import { truncateChange } from "./harness/truncate-change.ts";

const HIGH_SPENDING_LIMITS = {
  max_usd_per_iteration: 1_000,
  max_usd_per_pull: 1_000,
  max_usd_per_month: 1_000,
};
const DEFECT_COUNT = 10;
const CONTINUATION_USD = 5;
const MAX_CONTINUATION_COUNT = 20;

/** Measures the cost of continuing a review at the limits. Tribunal runs in-process, as no time is measured. */
export async function measureSpendingLimits(): Promise<BenchmarkRow[]> {
  return measureContinuations(await loadNpmChange("undici"));
}

/** Checks that the default limit covers 100 files of a real change on Sonnet, and 2,000 lines of it on Opus. */
export async function measureTypicalReviews(): Promise<BenchmarkRow[]> {
  const svelteChange = await loadNpmChange("svelte");
  return [
    await measureTypicalReview(await truncateChange(svelteChange, { fileCount: 100 }), "claude-sonnet-5-6"),
    await measureTypicalReview(await truncateChange(svelteChange, { lineCount: 2000 }), "claude-opus-5-6"),
  ];
}

async function measureTypicalReview(change: NpmChange, model: string): Promise<BenchmarkRow> {
  const diffStat = (await change.runGit("diff", "--shortstat", change.base, change.head)).trim();
  const { costDollars, isComplete } = await runReview(change, "typical", { model }, 0);
  const benchmarkRow = buildBenchmarkRow(`typical usage on ${model}, ${diffStat}`, costDollars, "USD", {
    atMost: 5,
  });
  return { ...benchmarkRow, met: benchmarkRow.met && isComplete };
}

async function measureContinuations(change: NpmChange): Promise<BenchmarkRow[]> {
  const unlimitedReview = await runReview(change, "heavy", HIGH_SPENDING_LIMITS, 0);
  const limitedReview = await runReview(change, "heavy", {}, MAX_CONTINUATION_COUNT);
  if (!unlimitedReview.isComplete || !limitedReview.isComplete)
    throw new Error(
      `The ${unlimitedReview.isComplete ? "limited" : "unlimited"} review of ${change.name} is incomplete.`,
    );
  if (limitedReview.postedFindingCount !== unlimitedReview.postedFindingCount)
    throw new Error(
      `${limitedReview.postedFindingCount} findings were posted under the limit, and ${unlimitedReview.postedFindingCount} without.`,
    );
  return [
    buildBenchmarkRow(
      `cost over ${limitedReview.iterationCount} iterations, heavy usage, ${change.name}`,
      limitedReview.costDollars,
      "USD",
      {
        baseline: unlimitedReview.costDollars,
        atMost: 1.1 * unlimitedReview.costDollars,
      },
    ),
    buildBenchmarkRow(
      `spent on parts that were posted, worst iteration, ${change.name}`,
      limitedReview.minPostedCostRatio,
      "of cost",
      {
        atLeast: 0.8,
      },
    ),
  ];
}

/** Reviews `change`, and continues it as an admin up to `maxContinuationCount` times. */
async function runReview(
  change: NpmChange,
  profile: UsageProfileName,
  policy: Partial<Policy>,
  maxContinuationCount: number,
) {
  const defects = seedDefects(await loadPlainHunks(change), DEFECT_COUNT);
  const environment = await createTestEnvironment({
    defects,
    policy,
    usage: await loadUsageProfile(profile, change),
  });
  const { github, model } = environment;
  const repo = await github.createRepository(`acme/${change.name}`, {
    fromGit: { dir: change.dir, ref: change.base },
    collaborators: COLLABORATOR_ROLES,
  });
  const app = await startInProcess(environment, "http://tribunal.test");
  const { db, services } = app.runtime;
  try {
    await app.waitUntilIdle();
    const pull = await app.runAndWaitUntilIdle(
      repo.openPull({ title: "Release", fromGit: { dir: change.dir, ref: change.head } }),
    );
    const { id: pullId, head } = await app.getPullRow(pull, repo.id);
    const loadLastIteration = async () => (await loadPullHistory(db, pullId)).iterations.at(-1);

    for (let continuationCount = 0; continuationCount < maxContinuationCount; continuationCount++) {
      if (!findRemainingReviewEstimate((await loadLastIteration()).outcome?.failures)) break;
      const user = { id: 1, login: "maintainer", isAdmin: true };
      const action = { kind: "continue", maxUsd: CONTINUATION_USD } as const;
      await app.runAndWaitUntilIdle(
        executeAction(services, { pullContext: await loadPullContext(db, pullId), head, user, action }),
      );
    }

    const violations = [...github.violations, ...model.violations];
    if (violations.length > 0) throw new Error(violations.join("\n"));
    const calls = await db
      .select({ iterationId: modelCall.iterationId, part: modelCall.part, cost: modelCall.cost })
      .from(modelCall);
    const iterations = await db.select().from(iteration).where(eq(iteration.pullId, pullId));
    console.error(`${change.name}, ${profile} usage: ${calls.length} calls, $${sumCosts(calls) / 1e6}`);
    const reviewsAndComments = [
      ...getBotOutput(pull).reviews,
      ...pull.threads.map(({ comments }) => comments[0]),
    ];
    return {
      costDollars: sumCosts(calls) / 1e6,
      iterationCount: iterations.length,
      isComplete: (await loadLastIteration()).status === "complete",
      postedFindingCount: reviewsAndComments.flatMap(({ body }) => body.match(/\*\*F-\d+\*\*/g) ?? []).length,
      minPostedCostRatio: Math.min(
        ...iterations.map((iterationRow) => computePostedCostRatio(iterationRow, calls)),
      ),
    };
  } finally {
    await app.close();
    await environment.close();
  }
}

/** Returns the fraction of an iteration's cost spent on parts whose reviewers, critic and judge all finished. */
function computePostedCostRatio({ id, outcome }, allCalls): number {
  const calls = allCalls.filter(({ iterationId }) => iterationId === id);
  const failedParts = new Set(outcome.failures.map(({ part }) => part));
  return sumCosts(calls.filter(({ part }) => !failedParts.has(part))) / sumCosts(calls);
}

function sumCosts(calls: { cost: number }[]): number {
  return calls.reduce((sum, { cost }) => sum + cost, 0);
}
