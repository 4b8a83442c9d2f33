import { listRetriableRefusedEffects } from "#/lib/domain/desired-state/desired-write.ts";
import { MAX_LESSON_CHARACTERS, toFileGlob } from "#/lib/domain/findings/lesson.ts";
import { INITIAL_FINDING_PROGRESS } from "#/lib/domain/findings/lifecycle.ts";
import type { FindingEventRow, FindingRow } from "#/lib/domain/records/finding.ts";
import {
  type ActionRow,
  MAX_REASON_CHARACTERS,
  type NewAction,
  type PullRow,
  REVIEW_REQUEST_KINDS,
} from "#/lib/domain/records/pull.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { HistoryChange } from "./history-change.ts";
import { planFindingHolds } from "./plan-finding-holds.ts";
import type { PullState } from "./pull-state.ts";

/**
 * Returns the history changes that record `acts`, from commands or the dashboard. Secrets in each `reason` must
 * already be masked.
 */
export function planActs(pullState: PullState, acts: NewAction[]): HistoryChange[] {
  if (acts.length === 0) return [];
  // An act can change the decision before any sync has stored the hold of a review that has just ended.
  return [...planFindingHolds(pullState), ...acts.flatMap((act) => planAct(pullState, act))];
}

function planAct(
  pullState: PullState,
  { findings = [], detail = {}, reason = null, ...act }: NewAction,
): HistoryChange[] {
  const { pull, snapshot, history, policy, now } = pullState;
  const actRow = {
    ...act,
    // `origin` and `response` are cleared in `observe` mode, so that a later mode change does not acknowledge the act.
    ...(policy.mode === "observe" && { origin: null, response: null }),
    findings,
    detail,
    reason: reason?.slice(0, MAX_REASON_CHARACTERS).toWellFormed() ?? null,
    pullId: pull.id,
    head: snapshot.head,
    createdAt: now,
  };
  // A review request also retries refused effects, because the cause of the GitHub error may have been fixed.
  const retriableEffects = REVIEW_REQUEST_KINDS.includes(act.kind)
    ? listRetriableRefusedEffects(history)
    : [];
  const targetFindings = history.findings.filter(({ number }) => findings.includes(number));
  return [
    { kind: "insert-act", values: actRow },
    {
      kind: "update-effects",
      ids: retriableEffects.map(({ id }) => id),
      columns: { status: "stale", attempts: 0 },
    },
    ...planFindingTransition(actRow, targetFindings),
    ...planLessonProposal(pull, actRow, targetFindings),
  ];
}

function planFindingTransition(
  act: Omit<ActionRow, "id">,
  targetFindings: TrackedFinding[],
): HistoryChange[] {
  const transition = getFindingTransition(act);
  if (!transition) return [];
  const { actor, actorId, reason, detail } = act;
  const ids = targetFindings.map(({ id }) => id);
  const eventRow = {
    actor,
    actorId,
    kind: transition.kind,
    text: reason ?? "",
    severity: detail.severity ?? null,
    iterationId: null,
  };
  return [
    { kind: "update-findings", ids, columns: transition.columns },
    { kind: "insert-finding-events", ids, values: eventRow },
  ];
}

function getFindingTransition({
  kind,
  detail,
}: Omit<ActionRow, "id">): { kind: FindingEventRow["kind"]; columns: Partial<FindingRow> } | null {
  // `progress` is reset: the author's earlier replies and fix attempts do not apply after a restore or a regrade.
  const { status, ...progress } = INITIAL_FINDING_PROGRESS;
  if (kind === "dismiss") return { kind: "dismissed", columns: { status: "dismissed" } };
  if (kind === "restore") return { kind: "reopened", columns: { status, progress } };
  return kind === "regrade" ? { kind: "regraded", columns: { severity: detail.severity, progress } } : null;
}

/**
 * `reason` was written by a user, because a bot never counts as a writer. The finding's text is excluded, because it
 * is model output that the pull request's author could have influenced.
 */
function planLessonProposal(
  { id: pullId, repositoryId }: PullRow,
  { kind, reason, findings, actor, actorId }: Omit<ActionRow, "id">,
  targetFindings: TrackedFinding[],
): HistoryChange[] {
  if ((kind !== "dismiss" && kind !== "remember") || !reason) return [];
  const text = reason.slice(0, MAX_LESSON_CHARACTERS).toWellFormed();
  const paths = [...new Set(targetFindings.map(({ location }) => toFileGlob(location.path)))];
  return [
    {
      kind: "propose-lesson",
      proposal: { repositoryId, pullId, text, paths, findingNumber: findings[0], actor, actorId },
    },
  ];
}
