import type { Db } from "#/db/database.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import { computeDesiredWrites } from "#/lib/domain/desired-state/all-writes.ts";
import { computeOwnCheck } from "#/lib/domain/desired-state/check.ts";
import { evaluatePull, type PullEvaluation } from "#/lib/domain/desired-state/evaluation.ts";
import {
  type EffectPlan,
  planDeliveredEffects,
  planEffects,
} from "#/lib/domain/desired-state/plan-effects.ts";
import { areAllConditionsMet } from "#/lib/domain/merge/conditions.ts";
import { parseCommentActions } from "#/lib/domain/pull/comment-actions.ts";
import type { HistoryChange } from "#/lib/domain/pull/history-change.ts";
import { planActs } from "#/lib/domain/pull/plan-acts.ts";
import { planFindingHolds } from "#/lib/domain/pull/plan-finding-holds.ts";
import { type IterationPlan, planIteration } from "#/lib/domain/pull/plan-iteration.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";
import type { NewAction } from "#/lib/domain/records/pull.ts";
import { planIterationChanges } from "./iteration-changes.ts";
import { loadRelatedPulls } from "./related-pulls.ts";

/** Returns `pullState` with `changes` applied. */
export type HistoryUpdater = (
  pullState: PullState,
  changes: HistoryChange[],
) => PullState | Promise<PullState>;

export type ReconcilePlan = {
  /** The state after all history changes. */
  pullState: PullState;
  acts: NewAction[];
  iterationPlan: IterationPlan;
  evaluation: PullEvaluation;
  check: CheckContent | null;
  effectPlan: EffectPlan;
  relatedPullIds: number[];
  /** Whether the pull request is merged once the due effects are sent. */
  isMergeNext: boolean;
};

/**
 * Only reads from `db`. Each step plans on the result of the previous one, whose changes go through `updateHistory`:
 * a sync stores them, because later steps refer to the ids of new rows, and a preview applies them in memory.
 */
export async function planReconcile(
  db: Db,
  initialState: PullState,
  updateHistory: HistoryUpdater,
): Promise<ReconcilePlan> {
  const acts = parseCommentActions(initialState);
  let pullState = await updateHistory(initialState, [
    ...planActs(initialState, await maskReasons(acts)),
    ...planDeliveredEffects(initialState),
  ]);
  const iterationPlan = planIteration(pullState);
  pullState = await updateHistory(pullState, await planIterationChanges(pullState, iterationPlan));
  pullState = await updateHistory(pullState, planFindingHolds(pullState));

  const evaluation = evaluatePull(pullState);
  const check = computeOwnCheck(pullState, evaluation);
  const relatedPulls = await loadRelatedPulls(db, pullState);
  const sameHeadPulls = relatedPulls.filter(({ head }) => head === initialState.snapshot.head);
  const { conditions, writes } = evaluation.merge;
  return {
    pullState,
    acts,
    iterationPlan,
    evaluation,
    check,
    effectPlan: planEffects(pullState, computeDesiredWrites(pullState, evaluation, check, sameHeadPulls)),
    relatedPullIds: relatedPulls.map(({ id }) => id),
    isMergeNext:
      conditions !== null &&
      areAllConditionsMet(conditions) &&
      writes.length === 0 &&
      !pullState.snapshot.queueEntry,
  };
}

export function maskReasons(acts: NewAction[]): Promise<NewAction[]> {
  return Promise.all(
    acts.map(async (act) => ({ ...act, reason: act.reason && (await maskStrings(act.reason)) })),
  );
}
