import type { Tx } from "#/db/database.ts";
import { insertFeedback } from "#/db/queries/feedback.ts";
import {
  deleteUnruledFindings,
  insertFindingEvents,
  insertFindings,
  updateFindings,
} from "#/db/queries/findings.ts";
import {
  type FinalColumns,
  finishIteration,
  loadRunStatus,
  markIterationWaiting,
  updateCurrentRun,
} from "#/db/queries/iterations.ts";
import { loadPullHistory, lockPull } from "#/db/queries/pull-history.ts";
import { findCommentAnchor } from "#/lib/domain/diff/anchor.ts";
import { INITIAL_FINDING_PROGRESS } from "#/lib/domain/findings/lifecycle.ts";
import { reviseFinding } from "#/lib/domain/findings/revise.ts";
import { computeReviewStatus } from "#/lib/domain/pull/review-status.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { FixerResult } from "#/lib/engine/fixer/run-fixer.ts";
import type { PanelResult } from "#/lib/engine/panel/run-panel.ts";
import type { Services } from "#/lib/workflows/services.ts";
import type { ReviewInput } from "./prepare.ts";

export type IterationResult =
  | { kind: "reviewed"; reviewInput: ReviewInput; engineResult: PanelResult; warnings: string[] }
  | { kind: "responded"; engineResult: FixerResult }
  | { kind: "waiting"; reason: string; until: Date } // The iteration resumes at `until`.
  // `passing` is the stored name for a transient failure.
  | { kind: "failed"; reason: string; passing: boolean };

type TerminalResult = Exclude<IterationResult, { kind: "waiting" }>;

const EMPTY_OUTCOME = {
  reviewers: [],
  handoffs: [],
  walkthrough: [],
  positives: [],
  notices: [],
  answers: [],
  scope: null,
};

/**
 * Stores `iterationResult` and enqueues a sync. Stores nothing if the iteration was stopped or claimed by another
 * worker.
 */
export async function storeIterationResult(
  { db, jobs, now }: Services,
  row: IterationRow,
  accountId: number,
  iterationResult: IterationResult,
): Promise<void> {
  await db.transaction(async (tx) => {
    const { author } = await lockPull(tx, row.pullId);
    if ((await loadRunStatus(tx, row)) !== "running") return;

    if (iterationResult.kind === "waiting") {
      await markIterationWaiting(tx, row, iterationResult.reason, iterationResult.until);
      await jobs.enqueue(tx, "iterate", row.pullId, { dueAt: iterationResult.until, groupId: accountId });
    } else await storeTerminalResult(tx, row, iterationResult, { author, endedAt: now() });
    // The sync is enqueued last, because that blocks this pull request's webhooks until the transaction commits.
    await jobs.enqueue(tx, "sync", row.pullId);
  });
}

async function storeTerminalResult(
  tx: Tx,
  row: IterationRow,
  iterationResult: TerminalResult,
  { author, endedAt }: { author: string | null; endedAt: Date },
): Promise<void> {
  if (iterationResult.kind === "reviewed") {
    await updateEarlierFindings(tx, row, iterationResult.reviewInput, iterationResult.engineResult, author);
    await storeNewFindings(tx, row, iterationResult.reviewInput, iterationResult.engineResult);
  }
  if (iterationResult.kind === "responded") {
    await insertFeedback(
      tx,
      iterationResult.engineResult.answers.map((answer) => ({
        ...answer,
        pullId: row.pullId,
        iterationId: row.id,
      })),
    );
  }
  await finishIteration(tx, row, toIterationColumns(iterationResult), endedAt);
  if (row.kind === "respond") return;

  const history = await loadPullHistory(tx, row.pullId);
  const finishedIteration = history.iterations.find(({ id }) => id === row.id) ?? row;
  const { verdict, computedDecision: decision } = computeReviewStatus(finishedIteration, history, row.policy);
  await updateCurrentRun(tx, row, { verdict, decision });
}

function toIterationColumns(iterationResult: TerminalResult): FinalColumns {
  if (iterationResult.kind === "failed") {
    const { reason, passing: isTransient } = iterationResult;
    const failures = [{ part: 0, role: "preparation", reason, retryAt: null, passing: isTransient }];
    return { status: "incomplete", outcome: { ...EMPTY_OUTCOME, failures } };
  }
  if (iterationResult.kind === "responded") {
    const { commits, failures } = iterationResult.engineResult;
    return {
      status: failures.length > 0 ? "incomplete" : "complete",
      commits,
      outcome: { ...EMPTY_OUTCOME, failures },
    };
  }
  const { brief, coverage, notices } = iterationResult.reviewInput;
  const { findings: _findings, rechecks, progress, ...panelOutput } = iterationResult.engineResult;
  return {
    status: panelOutput.failures.length > 0 ? "incomplete" : "complete",
    coverage,
    ...(panelOutput.failures.length > 0 && { brief: JSON.stringify({ ...brief, progress }) }),
    carriedOver:
      brief.parts.length === 0 &&
      brief.evidence.length === 0 &&
      rechecks.every(({ stance, status }) => stance === "none" && status === "open"),
    outcome: { ...panelOutput, scope: brief.scope, notices: [...notices, ...iterationResult.warnings] },
  };
}

/**
 * An incomplete iteration can reopen a finding but closes none. The next iteration processes the same replies and
 * pushes, and must not count them twice.
 */
async function updateEarlierFindings(
  tx: Tx,
  row: IterationRow,
  { change, trackedLocationsByNumber }: ReviewInput,
  { findings, rechecks, failures }: PanelResult,
  author: string | null,
): Promise<void> {
  const isComplete = failures.length === 0;
  const revisionInputs = {
    findings,
    rechecks: isComplete ? rechecks : [],
    messages: row.triggers.messages,
    author,
  };
  const history = await loadPullHistory(tx, row.pullId);
  for (const earlierFinding of history.findings) {
    const trackedLocation = trackedLocationsByNumber.get(earlierFinding.number);
    if (!trackedLocation) continue;
    const { isJudged, event, ...columns } = reviseFinding(earlierFinding, trackedLocation, revisionInputs);
    if (!isComplete && !event) continue;
    await updateFindings(tx, [earlierFinding.id], {
      ...columns,
      locatedAt: row.head,
      anchor: findCommentAnchor(change.unmaskedFiles, columns.location),
      judgedIn: isJudged ? row.id : earlierFinding.judgedIn,
    });
    if (event)
      await insertFindingEvents(tx, [{ ...event, findingId: earlierFinding.id, iterationId: row.id }]);
  }
}

async function storeNewFindings(
  tx: Tx,
  row: IterationRow,
  { change, brief }: ReviewInput,
  panelResult: PanelResult,
): Promise<void> {
  const findings = await deleteUnruledFindings(tx, row.pullId, panelResult.findings, brief.firstNumber);
  const { status: _status, ...progress } = INITIAL_FINDING_PROGRESS;
  await insertFindings(
    tx,
    findings.map((finding) => ({
      pullId: row.pullId,
      number: finding.number,
      raisedIn: row.id,
      judgedIn: row.id,
      original: finding,
      grading: finding.grading,
      status: finding.disposition === "kept" ? ("open" as const) : finding.disposition,
      severity: finding.severity,
      progress,
      locatedAt: row.head,
      location: finding.location,
      anchor: findCommentAnchor(change.unmaskedFiles, finding.location),
    })),
  );
}
