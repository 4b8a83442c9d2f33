import type { EffectRow } from "#/lib/domain/records/effect.ts";
import type { FindingEventRow, FindingRow } from "#/lib/domain/records/finding.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";
import type { IterationSummary, PullHistory, TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";
import type { PullState } from "./pull-state.ts";

export type NewIteration = Pick<
  IterationRow,
  | "pullId"
  | "number"
  | "kind"
  | "head"
  | "baseRef"
  | "baseKey"
  | "policy"
  | "dueAt"
  | "triggers"
  | "inputSnapshot"
>;

export type LessonProposal = Pick<ActionRow, "actor" | "actorId"> & {
  repositoryId: number;
  pullId: number;
  text: string;
  paths: string[];
  findingNumber?: number;
};

/** One planned write to a pull request's history. A sync stores it, and a preview applies it in memory. */
export type HistoryChange =
  | { kind: "insert-act"; values: Omit<ActionRow, "id"> }
  | { kind: "update-effects"; ids: number[]; columns: Partial<EffectRow> }
  | { kind: "update-findings"; ids: number[]; columns: Partial<FindingRow> }
  | {
      kind: "insert-finding-events";
      ids: number[];
      values: Omit<FindingEventRow, "id" | "findingId" | "createdAt">;
    }
  | { kind: "insert-iteration"; values: NewIteration }
  | { kind: "delete-iteration"; id: number }
  | { kind: "stop-iteration"; id: number; reason: string }
  | { kind: "update-commits"; id: number; commits: FixCommit[] }
  | { kind: "update-commit-replies"; id: number; commitIndex: number; reply: string }
  | { kind: "propose-lesson"; proposal: LessonProposal };

/** Returns `pullState` as it would be loaded after `changes` were stored, except that new rows have provisional ids. */
export function applyHistoryChanges(pullState: PullState, changes: HistoryChange[]): PullState {
  const history = { ...pullState.history };
  for (const change of changes) Object.assign(history, applyChange(history, change, pullState.now));
  return { ...pullState, history };
}

function applyChange(history: PullHistory, change: HistoryChange, now: Date): Partial<PullHistory> {
  const { acts, effects, findings, feedback } = history;
  const iterations = [...history.iterations, ...history.respondIterations];
  switch (change.kind) {
    case "insert-act":
      return { acts: [...acts, { ...change.values, id: getNextId(acts) }] };
    case "update-effects": {
      // Sorts as `loadPullHistory` does: by `sentAt` with nulls last, then by `id`.
      const getSentAtMs = ({ sentAt }: EffectRow): number => sentAt?.getTime() ?? Number.MAX_SAFE_INTEGER;
      return {
        effects: updateRows(effects, change.ids, change.columns).sort(
          (a, b) => getSentAtMs(a) - getSentAtMs(b) || a.id - b.id,
        ),
      };
    }
    case "update-findings":
      return { findings: updateRows<TrackedFinding>(findings, change.ids, change.columns) };
    case "insert-finding-events": {
      const firstId = getNextId(findings.flatMap(({ events }) => events));
      return {
        findings: findings.map((finding, index) => {
          const event = { ...change.values, id: firstId + index, findingId: finding.id, createdAt: now };
          return change.ids.includes(finding.id)
            ? { ...finding, events: [...finding.events, event] }
            : finding;
        }),
      };
    }
    case "insert-iteration":
      return groupIterations([
        ...iterations,
        { ...createQueuedColumns(now), ...change.values, id: getNextId(iterations) },
      ]);
    case "delete-iteration":
      return groupIterations(iterations.filter(({ id }) => id !== change.id));
    case "stop-iteration":
      return groupIterations(
        updateRows(iterations, [change.id], { status: "stopped", reason: change.reason, endedAt: now }),
      );
    case "update-commits":
      return groupIterations(updateRows(iterations, [change.id], { commits: change.commits }));
    case "update-commit-replies":
      return {
        feedback: feedback.map((row) =>
          row.iterationId === change.id && row.commitIndex === change.commitIndex
            ? { ...row, reply: change.reply }
            : row,
        ),
      };
    case "propose-lesson":
      return {};
  }
}

function createQueuedColumns(createdAt: Date): Omit<IterationSummary, "id" | keyof NewIteration> {
  return {
    status: "queued",
    reason: null,
    estimate: null,
    outcome: null,
    commits: [],
    carriedOver: false,
    verdict: null,
    decision: null,
    fencingToken: 0,
    errorCount: 0,
    createdAt,
    startedAt: null,
    endedAt: null,
    recoveredAt: null,
    transcriptExpiredAt: null,
  };
}

function groupIterations(rows: IterationSummary[]): Pick<PullHistory, "iterations" | "respondIterations"> {
  const { review: reviewIterations = [], respond: respondIterations = [] } = Object.groupBy(
    rows,
    ({ kind }) => kind,
  );
  return { iterations: reviewIterations, respondIterations };
}

function updateRows<Row extends { id: number }>(
  rows: Row[],
  ids: number[],
  columns: Partial<NoInfer<Row>>,
): Row[] {
  return rows.map((row) => (ids.includes(row.id) ? { ...row, ...columns } : row));
}

function getNextId(rows: { id: number }[]): number {
  return rows.reduce((maxId, { id }) => Math.max(maxId, id), 0) + 1;
}
