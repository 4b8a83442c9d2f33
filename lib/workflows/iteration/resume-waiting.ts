import { updateIterationLimit } from "#/db/queries/iterations.ts";
import { listActiveIterationLimits } from "#/db/queries/monthly-limit.ts";
import { loadPolicy } from "#/lib/workflows/load-policy.ts";
import type { Services } from "#/lib/workflows/services.ts";

/**
 * Resumes each waiting iteration whose monthly limit is higher than the one stored in its policy. Call this function
 * after a change of limits has committed, and with `pullId` after an iteration has run, because the limit may have been
 * raised during that run. Storing the new limit makes each raise resume an iteration only once.
 */
export async function resumeWaitingIterations(services: Services, pullId?: number): Promise<void> {
  const { db, jobs, now } = services;
  for (const activeIteration of await listActiveIterationLimits(db, pullId)) {
    const { id, status, storedLimitUsd, repository } = activeIteration;
    const monthlyLimitUsd = (await loadPolicy(services, repository)).policy.max_usd_per_month;
    if (monthlyLimitUsd < storedLimitUsd) await updateIterationLimit(db, id, monthlyLimitUsd);
    if (monthlyLimitUsd <= storedLimitUsd || status !== "waiting") continue;
    await db.transaction(async (tx) => {
      await updateIterationLimit(tx, id, monthlyLimitUsd, now());
      await jobs.enqueue(tx, "iterate", activeIteration.pullId, { groupId: repository.accountId });
    });
  }
}
