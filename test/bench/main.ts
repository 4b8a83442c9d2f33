import { Argument, type OptionValues, program } from "commander";
import isolateTestEnvironment from "#/test/support/isolate.ts";
import { measureBurst } from "./burst.ts";
import { measureContextCases } from "./context-cases.ts";
import { measureCustomReviewers } from "./custom-reviewers.ts";
import { measureLargeHistory, measureSmallHistory } from "./dashboard.ts";
import { measureDeliveries } from "./deliveries.ts";
import { measureDemoStart } from "./demo-start.ts";
import { measureFeatures } from "./features.ts";
import { type BenchmarkRow, formatTable } from "./harness/benchmark-row.ts";
import { measureInterfaces } from "./interfaces.ts";
import { measureLargeDiff } from "./large-diff.ts";
import { measureLargeRepository } from "./large-repository.ts";
import { measureLiveStage } from "./live-stage.ts";
import { measurePolicyReplay } from "./policy-replay.ts";
import { measureRetainedHeap } from "./retained-heap.ts";
import { measureAdditionalChanges, measureReviewTime } from "./review-time.ts";
import { measureSmallPush } from "./small-push.ts";
import { measureSpendingLimits, measureTypicalReviews } from "./spending-limits.ts";
import { measureWallTime } from "./wall-time.ts";

const BENCHMARKS_BY_NAME: Record<string, (options: OptionValues) => Promise<BenchmarkRow[]>> = {
  "review-time": measureReviewTime,
  "more-changes": measureAdditionalChanges,
  "wall-time": measureWallTime,
  features: measureFeatures,
  interfaces: measureInterfaces,
  "custom-reviewers": measureCustomReviewers,
  "small-push": measureSmallPush,
  "spending-limits": measureSpendingLimits,
  "typical-reviews": measureTypicalReviews,
  "large-repository": measureLargeRepository,
  "large-diff": measureLargeDiff,
  "context-cases": measureContextCases,
  "policy-replay": measurePolicyReplay,
  deliveries: measureDeliveries,
  burst: measureBurst,
  "retained-heap": measureRetainedHeap,
  "small-history": measureSmallHistory,
  "large-history": measureLargeHistory,
  "live-stage": measureLiveStage,
  "demo-start": measureDemoStart,
};

program
  .name("npm run bench --")
  .description("Measures the production build on Postgres, against fakes.")
  .addArgument(
    new Argument("[names...]", "run only these benchmarks").choices(Object.keys(BENCHMARKS_BY_NAME)),
  )
  .option("--cases <file>", "for context-cases: one labelled change on each line, as JSON")
  .option(
    "--clones <directory>",
    "for context-cases and large-diff: a clone of each repository, at OWNER/NAME, NAME or OWNER+NAME/repo",
  )
  .option("--json", "print a list of {name, value, unit, baseline, target, met}")
  .parse();

process.on("exit", isolateTestEnvironment());
const selectedNames = program.args;
const { cases: casesPath, clones: clonesDirectory } = program.opts();
if ((selectedNames.includes("context-cases") || casesPath) && !(casesPath && clonesDirectory))
  program.error("context-cases requires both --cases and --clones.");
if (selectedNames.includes("large-diff") && !clonesDirectory) program.error("large-diff requires --clones.");
const rows: BenchmarkRow[] = [];
for (const [name, runBenchmark] of Object.entries(BENCHMARKS_BY_NAME)) {
  if (selectedNames.length > 0 && !selectedNames.includes(name)) continue;
  console.error(`Measuring ${name}, ${Math.round(process.uptime())} s into the run…`);
  try {
    const benchmarkRows = await runBenchmark(program.opts());
    if (selectedNames.length !== 1 && benchmarkRows.length > 0)
      console.error(`${formatTable(benchmarkRows)}\n`);
    rows.push(...benchmarkRows);
  } catch (error) {
    // A full run is long, so a failing benchmark must not discard the results of the others.
    console.error(error);
    process.exitCode = 1;
  }
}
console.log(program.opts().json ? JSON.stringify(rows, null, 2) : formatTable(rows));
