import { loadNpmChange } from "#/test/support/npm-changes.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";
import { loadUsageProfile } from "#/test/support/usage-profile.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { computeCostInDollars } from "./harness/billing.ts";
import { loadPlainHunks } from "./harness/plain-diff.ts";
import { FINDING_COUNT, seedDefects } from "./harness/seeded-defects.ts";
import { withServer } from "./harness/server.ts";

const FILE_COUNT = 21;
const PUSHED_FILE_INDEXES = [0, 5, 10, 15, 20];
const HIGH_SPENDING_LIMITS = { max_usd_per_iteration: 100, max_usd_per_pull: 100 };
const PUSHED_DEFECT: SeededDefect = {
  snippet: "eval(input)",
  title: "Input is run as code",
  category: "wrong_behaviour",
};

/** Measures the cost of one-line pushes after a review of 21 files of the zod change, with the heavy usage profile. */
export async function measureSmallPush(): Promise<BenchmarkRow[]> {
  const zodChange = await loadNpmChange("zod");
  const changedPaths = await zodChange.runGit(
    "diff",
    "--name-only",
    "--diff-filter=d",
    zodChange.base,
    zodChange.head,
  );
  const paths = changedPaths.split("\n").slice(0, FILE_COUNT);
  const contentsByPath: Record<string, string> = {};
  for (const path of paths)
    contentsByPath[path] = await zodChange.runGit("show", `${zodChange.head}:${path}`);
  const hunks = (await loadPlainHunks(zodChange)).filter(([line]) => paths.includes(line?.path ?? ""));
  const defects = [...seedDefects(hunks, FINDING_COUNT), PUSHED_DEFECT];
  const usageProfile = await loadUsageProfile("heavy", zodChange);

  return withServer({ defects, usage: usageProfile, policy: HIGH_SPENDING_LIMITS }, async (server) => {
    const repo = await server.createRepository(zodChange);
    const { pull, calls } = await server.observeReview(() =>
      repo.openPull({ title: "Release zod", files: contentsByPath }),
    );
    const firstReviewCostDollars = computeCostInDollars(calls);

    async function measurePushCostRatio(path: string, line: string, expectedRoles: string): Promise<number> {
      contentsByPath[path] += `${line}\n`;
      const { calls } = await server.observeReview(() =>
        pull.push({ [path]: contentsByPath[path] }).then(() => pull),
      );
      const roles = [...new Set(calls.map(({ request }) => parseModelRequest(request).role))]
        .toSorted()
        .join();
      if (roles !== expectedRoles)
        throw new Error(`The push to ${path} ran ${roles}; expected ${expectedRoles}`);
      return computeCostInDollars(calls) / firstReviewCostDollars;
    }

    const costRatios = [];
    for (const index of PUSHED_FILE_INDEXES)
      costRatios.push(await measurePushCostRatio(paths[index], "// Revised.", "combined,recheck"));
    const defectCostRatio = await measurePushCostRatio(
      paths[1],
      "eval(input);",
      "combined,critic,judge,recheck",
    );
    return [
      buildBenchmarkRow("heavy profile: first review, 21 files", firstReviewCostDollars, "USD"),
      buildBenchmarkRow(
        "heavy profile: one-line push, worst of five",
        Math.max(...costRatios),
        "of first cost",
        {
          atMost: 0.2,
        },
      ),
      buildBenchmarkRow("heavy profile: one-line push with a new finding", defectCostRatio, "of first cost"),
    ];
  });
}
