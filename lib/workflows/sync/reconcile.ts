import type { Tx } from "#/db/database.ts";
import { lockPull } from "#/db/queries/pull-history.ts";
import { listUnexplainedJobIds } from "#/lib/domain/pull/ci-failures.ts";
import { listInvolvedLogins } from "#/lib/domain/pull/involved-users.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { findPendingRetry } from "#/lib/domain/pull/retry.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import { enqueueNotifications } from "#/lib/workflows/notifications/enqueue.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { reloadHistory } from "#/lib/workflows/sync/reload-history.ts";
import { storeEffects } from "./effects/store.ts";
import { planReconcile, type ReconcilePlan } from "./plan-reconcile.ts";
import { recordPull } from "./record-pull.ts";
import { recordRenames } from "./record-renames.ts";
import { affectsRelatedPulls } from "./related-pulls.ts";
import { storeHistoryChanges } from "./store-changes.ts";

export type ReconcileResult = ReconcilePlan & { dueEffects: EffectRow[] };

/**
 * Locks the pull request of `loadedState`, plans its reconciliation, stores the plan and enqueues the resulting jobs.
 */
export async function reconcileInTransaction(
  { jobs, now }: Services,
  tx: Tx,
  loadedState: PullState,
  accountId: number,
): Promise<ReconcileResult> {
  const pull = await lockPull(tx, loadedState.pull.id);
  const reloadPullState = (): Promise<PullState> => reloadHistory(tx, loadedState, pull);
  const initialState = await reloadPullState();

  // An iteration that ended after `permissions` was loaded can have reopened a thread with other participants.
  if (listInvolvedLogins(initialState).some((login) => !loadedState.permissions.has(login)))
    await jobs.enqueue(tx, "sync", pull.id);

  const reconcilePlan = await planReconcile(tx, initialState, async (currentState, changes) => {
    await storeHistoryChanges(tx, currentState, changes);
    return changes.length > 0 ? reloadPullState() : currentState;
  });
  const { pullState, iterationPlan, evaluation, check, effectPlan, relatedPullIds } = reconcilePlan;
  if (iterationPlan.start)
    await jobs.enqueue(tx, "iterate", pull.id, { dueAt: iterationPlan.start.dueAt, groupId: accountId });
  await recordRenames(tx, pullState);
  await recordPull(tx, pullState, evaluation, check);
  await enqueueNotifications(tx, jobs, pullState, evaluation);

  const { resyncDelaySeconds } = evaluation.merge;
  if (resyncDelaySeconds !== null)
    await jobs.enqueue(tx, "sync", pull.id, { dueAt: new Date(now().getTime() + resyncDelaySeconds * 1000) });
  const pendingRetry = findPendingRetry(pullState);
  if (pendingRetry && !pendingRetry.hasRecovered)
    await jobs.enqueue(tx, "probe", pull.id, { dueAt: pendingRetry.probeAt });
  if (listUnexplainedJobIds(pullState).length > 0) await jobs.enqueue(tx, "explain", pull.id);
  if (affectsRelatedPulls(pullState, check))
    for (const id of relatedPullIds) await jobs.enqueue(tx, "sync", id);

  return { ...reconcilePlan, dueEffects: await storeEffects(tx, pull.id, effectPlan) };
}
