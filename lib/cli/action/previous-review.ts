import { computeCoverage, isSameChange, type ReviewCoverage } from "#/lib/domain/diff/coverage.ts";
import type { TrackedLocation } from "#/lib/domain/findings/revise.ts";
import type { ActionIteration, ActionState } from "#/lib/domain/github-action/state.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { BriefRequest } from "#/lib/engine/brief/build-brief.ts";
import { type LoadedChange, loadChange } from "#/lib/engine/brief/masked-repository.ts";
import { type InterdiffSource, loadIncrementalDiff } from "#/lib/workflows/iteration/interdiff.ts";
import {
  listKnownFindings,
  listKnownToolFindings,
  needsRecheckAfterPush,
  trackFindings,
} from "#/lib/workflows/iteration/track-findings.ts";

export type PreviousReview = NonNullable<BriefRequest["previousReview"]> & {
  trackedLocations: Map<number, TrackedLocation>;
};

/** Coverage is too large for a comment, so it is recomputed from the commits of earlier iterations. */
export async function loadPreviousReview(
  interdiffSource: InterdiffSource,
  { iterations, findings, nextNumber }: ActionState,
  { head, baseKey, policyDigest }: Pick<ActionIteration, "head" | "baseKey" | "policyDigest">,
  change: LoadedChange,
  policy: Policy,
): Promise<PreviousReview> {
  const lastReview = iterations.findLast(({ status }) => status === "complete");
  const requiredIterationIds = new Set([
    lastReview?.id,
    ...findings.flatMap(({ status, judgedIn }) => (status === "open" ? judgedIn : [])),
  ]);
  const coverageByIterationId = new Map<number, ReviewCoverage>();
  let unreadPaths = new Set<string>();
  for (const iteration of iterations.filter(({ id }) => requiredIterationIds.has(id))) {
    if (!(await interdiffSource.loadInterdiff(iteration.head))) continue;
    const range = { base: iteration.mergeBase, target: { commit: iteration.head } };
    const { unmaskedFiles, unreadFiles } = await loadChange(
      interdiffSource.repository,
      range,
      policy.ignore_paths,
    );
    coverageByIterationId.set(iteration.id, computeCoverage(unmaskedFiles));
    if (iteration === lastReview) unreadPaths = new Set(unreadFiles.map(({ file }) => file.path));
  }

  const coverage = computeCoverage(change.unmaskedFiles);
  const trackedLocations = await trackFindings(interdiffSource, {
    head,
    change,
    findings,
    iterations,
    unreadPaths,
    hasChangedSince(iterationId) {
      const earlierCoverage = coverageByIterationId.get(iterationId);
      return !earlierCoverage || !isSameChange(earlierCoverage, coverage);
    },
  });
  const knownFindings = listKnownFindings(findings, trackedLocations);
  const recheckedFindings = knownFindings
    .filter((finding) => needsRecheckAfterPush(finding, trackedLocations.get(finding.number)))
    .map((finding) => {
      const { evidence = "", fix = "" } =
        findings.find(({ number }) => number === finding.number)?.original ?? {};
      return { ...finding, evidence, fix, thread: [] };
    });
  const baseline =
    lastReview?.policyDigest === policyDigest
      ? {
          head: lastReview.head,
          coverage: coverageByIterationId.get(lastReview.id),
          hasSameBase: lastReview.baseKey === baseKey,
        }
      : undefined;
  return {
    firstNumber: nextNumber,
    known: knownFindings,
    previousEvidence: listKnownToolFindings(findings),
    incrementalDiff: await loadIncrementalDiff(interdiffSource, change, head, baseline),
    recheck: { findings: recheckedFindings, messages: [] },
    trackedLocations,
  };
}
