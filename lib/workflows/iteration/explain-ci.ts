import { markPullUnaggregated } from "#/db/queries/aggregate-metrics.ts";
import { appendCiExplanation } from "#/db/queries/iterations.ts";
import { loadPullContext } from "#/db/queries/pull-history.ts";
import { getRoleModel } from "#/lib/domain/policy/role-models.ts";
import { listUnexplainedJobIds } from "#/lib/domain/pull/ci-failures.ts";
import { findCurrentIteration } from "#/lib/domain/pull/review-status.ts";
import { createMeteredModel } from "#/lib/engine/budget/metered-model.ts";
import { CI_ROLE, explainCiFailure } from "#/lib/engine/ci/explain-failure.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { loadPullState } from "#/lib/workflows/sync/load-pull-state.ts";
import { createDatabaseLedger } from "./ledger.ts";

/** Explains the head's failed jobs from their logs. The calls are charged to the head's review, and never retried. */
export async function runExplainJob(services: Services, pullId: number, signal: AbortSignal): Promise<void> {
  const { db, jobs, github, log } = services;
  const pullContext = await loadPullContext(db, pullId);
  const { account, repository } = pullContext;
  if (account.installationId === null || repository.removedAt) return;
  const installation = await github.getInstallation(account.installationId);
  const pullState = await loadPullState(services, installation, pullContext);
  const iteration = pullState && findCurrentIteration(pullState);
  if (!pullState || !iteration) return;

  const { policy } = pullState;
  const { id: iterationId, fencingToken } = iteration;
  const ledger = createDatabaseLedger(services, {
    accountId: account.id,
    pullId,
    iterationId,
    fencingToken,
    policy,
  });
  const callModel = createMeteredModel(services.model, ledger, policy.model_prices);
  for (const jobId of listUnexplainedJobIds(pullState)) {
    signal.throwIfAborted();
    // Stored before the call, so that a crash does not cause a second one.
    await appendCiExplanation(db, iterationId, { jobId, text: null });
    const text = await installation
      .fetchJobLogTail(repository, jobId)
      .then((jobLog) =>
        explainCiFailure(callModel, { log: jobLog, jobId, model: getRoleModel(policy, CI_ROLE), signal }),
      )
      .catch((err: unknown) => log.info({ err, pullId, jobId }, "Could not explain a failed CI job"));
    await markPullUnaggregated(db, pullId);
    if (!text) continue;
    await db.transaction(async (tx) => {
      await appendCiExplanation(tx, iterationId, { jobId, text });
      await jobs.enqueue(tx, "sync", pullId);
    });
  }
}
