import { listActiveIterations, listPullIdsWithPendingEffects } from "#/db/queries/unfinished-work.ts";
import { buildNoLiveJobFilter } from "#/lib/adapters/queue/job-table.ts";
import type { Services } from "#/lib/workflows/services.ts";

/**
 * Restores the invariant that every unfinished iteration and effect has a live job or a visible reason.
 * A job is lost if the queue discards it, for example after 14 days with no worker.
 */
export async function repairMissingJobs({ db, jobs, log }: Services): Promise<void> {
  const iterations = await listActiveIterations(db, (pullId) => buildNoLiveJobFilter("iterate", pullId));
  for (const { pullId, accountId, dueAt } of iterations) {
    log.warn({ pullId }, "An unfinished iteration had no job, so one was enqueued");
    await jobs.enqueue(db, "iterate", pullId, { dueAt, groupId: accountId });
  }
  const pullIds = await listPullIdsWithPendingEffects(db, (pullId) => buildNoLiveJobFilter("sync", pullId));
  if (pullIds.length > 0) log.warn({ pullIds }, "Pending effects had no job, so a sync was enqueued");
  await jobs.enqueueAll(db, "sync", pullIds);
}
