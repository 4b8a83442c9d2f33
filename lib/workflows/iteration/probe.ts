import { findLastIncompleteReview, updateIteration } from "#/db/queries/iterations.ts";
import { loadPullContext } from "#/db/queries/pull-history.ts";
import { GitHubClientError } from "#/lib/adapters/github/errors.ts";
import { buildProbeCall } from "#/lib/adapters/model/check-key.ts";
import { ModelError } from "#/lib/adapters/model/model.ts";
import { getRoleModel } from "#/lib/domain/policy/role-models.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { createMeteredModel } from "#/lib/engine/budget/metered-model.ts";
import { loadPolicy } from "#/lib/workflows/load-policy.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { buildBudgetScope, createDatabaseLedger } from "./ledger.ts";
import { openWorkspace } from "./workspace.ts";

/** After this timeout the retry runs regardless, so that a persistent failure is eventually escalated. */
const PROBE_TIMEOUT_MS = 60 * 60_000;

/**
 * Sets `recoveredAt` on an incomplete review once git and the model respond, and throws until they do. An outage
 * therefore consumes no retries and causes no further posts.
 */
export async function runProbeJob(services: Services, pullId: number, signal: AbortSignal): Promise<void> {
  const { db, jobs, now } = services;
  const pullContext = await loadPullContext(db, pullId);
  const row = await findLastIncompleteReview(db, pullId);
  if (!row?.endedAt || row.recoveredAt) return;

  const isRetryNeeded =
    pullContext.pull.state === "open" &&
    pullContext.pull.head === row.head &&
    !pullContext.repository.removedAt;
  if (isRetryNeeded && now().getTime() - row.endedAt.getTime() < PROBE_TIMEOUT_MS) {
    await probeServices(services, pullContext, row, signal).catch((error: unknown) => {
      // The retry gets the same permanent error and reports it.
      const isPermanent =
        error instanceof GitHubClientError || (error instanceof ModelError && error.kind !== "transient");
      if (!isPermanent) throw error;
    });
  }
  await db.transaction(async (tx) => {
    await updateIteration(tx, row.id, { recoveredAt: now() });
    await jobs.enqueue(tx, "sync", pullId);
  });
}

async function probeServices(
  services: Services,
  pullContext: PullContext,
  row: IterationRow,
  signal: AbortSignal,
): Promise<void> {
  await openWorkspace(services, pullContext, row, signal);
  if (row.outcome?.failures.every(({ role }) => role === "preparation")) return;

  const { policy } = await loadPolicy(services, pullContext.repository);
  const failedRole =
    row.outcome?.failures.find(({ passing: isTransient }) => isTransient)?.role ?? "reviewer";
  const budgetScope = buildBudgetScope(pullContext.account.id, row, policy);
  await createMeteredModel(
    services.model,
    createDatabaseLedger(services, budgetScope),
    policy.model_prices,
  )(buildProbeCall(getRoleModel(policy, failedRole), signal));
}
