import { markPullUnaggregated } from "#/db/queries/aggregate-metrics.ts";
import {
  loadRunStatus,
  lockActiveIteration,
  markIterationRunning,
  updateCurrentRun,
} from "#/db/queries/iterations.ts";
import { failUnfinishedModelCalls } from "#/db/queries/model-calls.ts";
import { loadPullContext, loadPullHistory, lockPull } from "#/db/queries/pull-history.ts";
import { ModelError } from "#/lib/adapters/model/model.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { isMonthlyLimitFailure, type StageFailure } from "#/lib/domain/report/report.ts";
import type { StageEvent } from "#/lib/engine/agent/stage.ts";
import { listSpendingWarnings } from "#/lib/engine/budget/admission.ts";
import { createMeteredModel } from "#/lib/engine/budget/metered-model.ts";
import { estimateReviewCost } from "#/lib/engine/panel/estimate-cost.ts";
import { runPanel } from "#/lib/engine/panel/run-panel.ts";
import { loadPolicy } from "#/lib/workflows/load-policy.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { trackCalls } from "./calls-in-flight.ts";
import { toErrorResult } from "./error-result.ts";
import { buildBudgetScope, createDatabaseLedger, loadBudgets } from "./ledger.ts";
import { notifyMonthlyLimit } from "./notify-monthly-limit.ts";
import { prepareReviewInput } from "./prepare.ts";
import { createReplayingModel } from "./replay.ts";
import { runRespondIteration } from "./respond.ts";
import { recordStage, stopStages } from "./stages.ts";
import { type IterationResult, storeIterationResult } from "./store-result.ts";
import { watchRun } from "./watch-run.ts";
import { openWorkspace } from "./workspace.ts";

const BUDGET_HINT =
  "An admin of the repository can allow that with Continue in the dashboard, within the monthly limit that the instance's owner sets.";

/** Caps the delay until `retryAt`, because the quota may be raised earlier. */
const MAX_QUOTA_WAIT_MS = 60 * 60_000;

/** Runs, or resumes, the active iteration of `pullId`. The job writes to the database and never to GitHub. */
export async function runIterationJob(
  services: Services,
  pullId: number,
  shutdownSignal: AbortSignal,
): Promise<void> {
  const { db, log } = services;
  const pullContext = await loadPullContext(db, pullId);
  const row = await claimIteration(services, pullContext);
  await failUnfinishedModelCalls(
    db,
    pullId,
    "The worker exited before the response arrived.",
    services.now(),
  );
  if (!row) return;

  await using watcher = await watchRun(services, row);
  const signal = AbortSignal.any([shutdownSignal, watcher.signal]);

  try {
    await storeIterationResult(
      services,
      row,
      pullContext.account.id,
      await executeIteration(services, pullContext, row, signal),
    );
  } catch (error) {
    if (!(await loadRunStatus(db, row))) return;
    await stopStages(services, row);
    if (signal.aborted) return;
    const errorCount = row.errorCount + 1;
    await updateCurrentRun(db, row, { errorCount });
    const iterationResult = toErrorResult(error, { kind: row.kind, errorCount });
    if (!iterationResult) throw error;
    log.warn({ err: error, pullId, iterationResult }, "An iteration failed");
    await storeIterationResult(services, row, pullContext.account.id, iterationResult);
  } finally {
    // No sync follows a trial, or the last calls of an iteration that was stopped.
    await markPullUnaggregated(db, pullId);
  }
}

function claimIteration(
  { db, jobs, now }: Services,
  { pull, account }: PullContext,
): Promise<IterationRow | null> {
  return db.transaction(async (tx) => {
    await lockPull(tx, pull.id);
    const row = await lockActiveIteration(tx, pull.id);
    if (!row) return null;
    if (row.dueAt > now()) {
      await jobs.enqueue(tx, "iterate", pull.id, { dueAt: row.dueAt, groupId: account.id });
      return null;
    }
    const fencingToken = row.fencingToken + 1;
    await markIterationRunning(tx, { id: row.id, fencingToken }, row.startedAt ?? now());
    // The stored policy lacks the keys of releases newer than the one that queued the iteration.
    return { ...row, fencingToken, policy: { ...DEFAULT_POLICY, ...row.policy } };
  });
}

async function executeIteration(
  services: Services,
  pullContext: PullContext,
  row: IterationRow,
  signal: AbortSignal,
): Promise<IterationResult> {
  const { db, now } = services;
  const [workspace, history, currentPolicy] = await Promise.all([
    openWorkspace(services, pullContext, row, signal),
    loadPullHistory(db, row.pullId),
    loadPolicy(services, pullContext.repository),
  ]);

  // Spending uses the current limits and not `row.policy`, so that raising a limit unblocks a waiting review.
  const budgetScope = buildBudgetScope(pullContext.account.id, row, currentPolicy.policy);
  const callTracker = trackCalls(
    createMeteredModel(
      services.model,
      createDatabaseLedger(services, budgetScope),
      currentPolicy.policy.model_prices,
    ),
  );
  const { model, startedParts } = await createReplayingModel(db, row, callTracker.model);
  const stageOptions = {
    model,
    signal,
    onEvent: (event: StageEvent): Promise<void> => recordStage(services, row, event),
  };
  const notifyIfOverMonthlyLimit = async (failures: StageFailure[]): Promise<void> => {
    // Of the spending limits, only the monthly one has a `retryAt`.
    if (failures.some(isMonthlyLimitFailure))
      await notifyMonthlyLimit(services, pullContext, { hasRejectedCall: true });
  };

  const { model_prices, allowed_models } = currentPolicy.policy;
  const policy = { ...row.policy, model_prices, allowed_models };
  if (row.kind === "respond") {
    const runResult = await runRespondIteration(db, workspace, { ...row, policy }, stageOptions).finally(
      callTracker.waitForPendingCalls,
    );
    await notifyIfOverMonthlyLimit(runResult.failures);
    const transientFailure = runResult.failures.find(({ passing: isTransient }) => isTransient);
    if (transientFailure) throw new ModelError("transient", transientFailure.reason);
    return toQuotaWaitResult(runResult.failures, now()) ?? { kind: "responded", engineResult: runResult };
  }
  const reviewInput = await prepareReviewInput(db, workspace, row, history);
  await updateCurrentRun(db, row, { estimate: estimateReviewCost(reviewInput.brief, policy) });
  const runResult = await runPanel({
    ...stageOptions,
    brief: reviewInput.brief,
    policy,
    budget: { loadBudgets: () => loadBudgets(db, budgetScope, now()), startedParts, budgetHint: BUDGET_HINT },
    maskedRepository: reviewInput.change.maskedRepository,
  }).finally(callTracker.waitForPendingCalls);
  await notifyIfOverMonthlyLimit(runResult.failures);
  const warnings = listSpendingWarnings(await loadBudgets(db, budgetScope, now()));
  // Findings must not wait for the next month. `sync` posts them and queues the rest of the review.
  const hasFindings = runResult.findings.some(({ disposition }) => disposition === "kept");
  const blockingFailures = runResult.failures.filter(({ isOverBudget }) => !(isOverBudget && hasFindings));
  return (
    toQuotaWaitResult(blockingFailures, now()) ?? {
      kind: "reviewed",
      reviewInput,
      engineResult: runResult,
      warnings,
    }
  );
}

function toQuotaWaitResult(failures: StageFailure[], now: Date): IterationResult | null {
  const { reason, retryAt } = failures.find((failure) => failure.retryAt) ?? {};
  if (!reason || !retryAt) return null;
  return {
    kind: "waiting",
    reason,
    until: new Date(Math.min(Date.parse(retryAt), now.getTime() + MAX_QUOTA_WAIT_MS)),
  };
}
