import type { Db } from "#/db/database.ts";
import { loadCoverages } from "#/db/queries/iterations.ts";
import { computeCoverage, isSameChange, type ReviewCoverage } from "#/lib/domain/diff/coverage.ts";
import type { KnownFinding } from "#/lib/domain/findings/finding.ts";
import type { TrackedLocation } from "#/lib/domain/findings/revise.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";
import { listGuidanceNotices } from "#/lib/domain/rules/guidance.ts";
import type { Brief, OpenFinding } from "#/lib/engine/brief/brief.ts";
import { buildBrief } from "#/lib/engine/brief/build-brief.ts";
import { type LoadedChange, loadChange } from "#/lib/engine/brief/masked-repository.ts";
import { listPolicyNotices } from "#/lib/engine/brief/notices.ts";
import { countPushedLines } from "#/lib/engine/brief/push-size.ts";
import { MAX_COMMIT_MESSAGES } from "#/lib/engine/brief/render-context.ts";
import type { IncrementalDiff } from "#/lib/engine/brief/render-parts.ts";
import { loadOrBuildBrief } from "./frozen-brief.ts";
import { loadIncrementalDiff } from "./interdiff.ts";
import { loadKnownNotes } from "./known-notes.ts";
import {
  listKnownFindings,
  listKnownToolFindings,
  needsRecheckAfterPush,
  trackFindings,
} from "./track-findings.ts";
import type { Workspace } from "./workspace.ts";

export type ReviewInput = {
  brief: Brief;
  change: LoadedChange;
  coverage: ReviewCoverage;
  trackedLocationsByNumber: Map<number, TrackedLocation>;
  notices: string[];
};

export async function prepareReviewInput(
  db: Db,
  workspace: Workspace,
  row: IterationRow,
  history: PullHistory,
): Promise<ReviewInput> {
  const { repository, mergeBase, teamInputs } = workspace;
  const { head, policy, inputSnapshot, triggers } = row;
  const [change, commits] = await Promise.all([
    loadChange(
      repository,
      { base: mergeBase, target: { commit: head }, rulesCommit: inputSnapshot.defaultHead },
      policy.ignore_paths,
    ),
    repository.listCommitMessages(mergeBase, head, MAX_COMMIT_MESSAGES),
  ]);
  const coverage = computeCoverage(change.unmaskedFiles);
  const coveragesByIterationId = await loadCoverages(db, row.pullId);

  const hasChangedSince = (iterationId: number): boolean => {
    const earlierCoverage = coveragesByIterationId.get(iterationId);
    const isSameBase = history.iterations.some(
      (candidate) => candidate.id === iterationId && candidate.baseRef === row.baseRef,
    );
    return !earlierCoverage || !isSameBase || !isSameChange(earlierCoverage, coverage);
  };
  const lastReview = history.iterations.findLast(({ status }) => status === "complete");
  const trackedLocationsByNumber = await trackFindings(workspace, {
    head,
    change,
    findings: history.findings,
    iterations: history.iterations,
    unreadPaths: new Set(lastReview?.outcome?.scope?.files.flatMap(({ path, read }) => (read ? [] : path))),
    hasChangedSince,
  });

  const knownFindings = listKnownFindings(history.findings, trackedLocationsByNumber);
  const needsRecheck = (knownFinding: KnownFinding): boolean =>
    needsRecheckAfterPush(knownFinding, trackedLocationsByNumber.get(knownFinding.number)) ||
    (knownFinding.status === "open" &&
      (triggers.full ||
        triggers.messages.some(({ finding }) => finding === knownFinding.number || finding === null)));
  const brief = await loadOrBuildBrief(db, row, teamInputs, async () => {
    const incrementalDiff = await computeIncrementalDiff(
      workspace,
      row,
      history,
      change,
      coveragesByIterationId,
    );
    const builtBrief = await buildBrief({
      change,
      policy,
      pullMetadata: { ...inputSnapshot.subject, commits },
      ruleSnapshot: repository.getSnapshot({ commit: inputSnapshot.defaultHead }),
      ...(await teamInputs.loadLessons()),
      tickets: teamInputs.loadTickets(),
      previousReview: {
        firstNumber: (history.findings.at(-1)?.number ?? 0) + 1,
        known: knownFindings,
        knownNotes: await loadKnownNotes(workspace, history),
        previousEvidence: listKnownToolFindings(history.findings),
        incrementalDiff,
        recheck: {
          findings: knownFindings.filter(needsRecheck).map((finding) => toOpenFinding(finding, history, row)),
          messages: triggers.messages,
        },
      },
    });
    return { ...builtBrief, pushedLineCount: countPushedLines(incrementalDiff) };
  });
  // A resumed iteration uses its stored brief, which an older release can have built with other unread files.
  const reviewedPaths = new Set(brief.scope.files.flatMap(({ path, read }) => (read ? path : [])));
  return {
    brief,
    change,
    coverage: { ...coverage, files: coverage.files.filter(({ path }) => reviewedPaths.has(path)) },
    trackedLocationsByNumber,
    notices: [
      ...(await listPolicyNotices(change.maskedRepository, policy.locked_keys)),
      ...listGuidanceNotices(brief.scope.guidance),
    ],
  };
}

/** The baseline is the last complete review since the last request for a full review. */
function computeIncrementalDiff(
  workspace: Workspace,
  row: IterationRow,
  history: PullHistory,
  change: LoadedChange,
  coveragesByIterationId: Map<number, ReviewCoverage>,
): Promise<IncrementalDiff> {
  const iterationsSinceFullReview = history.iterations.slice(
    Math.max(
      history.iterations.findLastIndex(({ triggers, status }) => triggers.full && status !== "stopped"),
      0,
    ),
  );
  const baseline = iterationsSinceFullReview.findLast(({ status }) => status === "complete");
  return loadIncrementalDiff(
    workspace,
    change,
    row.head,
    baseline && {
      head: baseline.head,
      coverage: coveragesByIterationId.get(baseline.id),
      hasSameBase: baseline.baseKey === row.baseKey,
    },
  );
}

function toOpenFinding(
  knownFinding: KnownFinding,
  { findings }: PullHistory,
  { inputSnapshot }: IterationRow,
): OpenFinding {
  const { evidence = "", fix = "" } =
    findings.find(({ number }) => number === knownFinding.number)?.original ?? {};
  return { ...knownFinding, evidence, fix, thread: inputSnapshot.threads[knownFinding.number] ?? [] };
}
