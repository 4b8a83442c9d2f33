// Runs as a separate process, so that caches are cold and only building the brief contributes to peak memory.
// Arguments: DIRECTORY BRANCH

import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { computeCoverage } from "#/lib/domain/diff/coverage.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { type BriefRequest, buildBrief } from "#/lib/engine/brief/build-brief.ts";
import { computeDiffSinceBaseline } from "#/lib/engine/brief/incremental-diff.ts";
import { loadChange } from "#/lib/engine/brief/masked-repository.ts";

const [directory, branch] = process.argv.slice(2);
const repository = await openWorkingCopy(directory);
const [base, firstCommit, secondCommit] = await Promise.all(
  ["main", `${branch}^`, branch].map(repository.resolveCommit),
);
const pullMetadata = {
  title: "",
  description: "",
  branch,
  commits: [],
  issues: [],
  discussion: [],
  checks: [],
};

async function buildAndCheckBrief(request: Pick<BriefRequest, "change" | "previousReview">) {
  const ruleSnapshot = repository.getSnapshot({ commit: base });
  const { spans } = await buildBrief({ ...request, pullMetadata, ruleSnapshot, policy: DEFAULT_POLICY });
  if (!spans.some(({ reason }) => reason.endsWith("whose signature changed")))
    throw new Error(`None of the ${spans.length} spans for "${branch}" is a caller of a changed signature`);
}

const previousChange = await loadChange(repository, { base, target: { commit: firstCommit } }, []);
await buildAndCheckBrief({ change: previousChange });
const pushedAt = performance.now();

const change = await loadChange(repository, { base, target: { commit: secondCommit } }, []);
const incrementalDiff = await computeDiffSinceBaseline(change.unmaskedFiles, {
  head: firstCommit,
  coverage: computeCoverage(previousChange.unmaskedFiles),
  interdiff: await repository.readDiff(firstCommit, { commit: secondCommit }),
  hasSameBase: true,
});
await buildAndCheckBrief({
  change,
  previousReview: { incrementalDiff, firstNumber: 1, known: [], recheck: { findings: [], messages: [] } },
});

const [coldSeconds, afterPushSeconds] = [pushedAt / 1000, (performance.now() - pushedAt) / 1000];
console.log(
  JSON.stringify({ coldSeconds, afterPushSeconds, megabytes: process.resourceUsage().maxRSS / 1024 }),
);
