import { loadPullContext } from "#/db/queries/pull-history.ts";
import { findRunningIteration } from "#/db/queries/unfinished-work.ts";
import { MAX_CRASHES } from "#/lib/adapters/queue/jobs.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { stopStages } from "./stages.ts";
import { storeIterationResult } from "./store-result.ts";

const CRASH_LOOP_REASON =
  `The Tribunal process crashed or stopped responding ${MAX_CRASHES} times during this iteration. ` +
  "The usual cause is a change that needs more memory than the process has. " +
  "Exclude the largest files or raise the memory limit, and then request a review.";

/** Marks the running iteration of `pullId` as incomplete after `MAX_CRASHES` crashes, with no automatic retry. */
export async function endCrashedIteration(services: Services, pullId: number): Promise<void> {
  const { db, log } = services;
  const iterationRow = await findRunningIteration(db, pullId);
  // The job is keyed by pull request, so its crashes can belong to an iteration that a push has since replaced.
  if (!iterationRow || iterationRow.fencingToken < MAX_CRASHES) return;
  log.error({ pullId, iteration: iterationRow.number }, CRASH_LOOP_REASON);
  const { account } = await loadPullContext(db, pullId);
  await stopStages(services, iterationRow);
  await storeIterationResult(services, iterationRow, account.id, {
    kind: "failed",
    reason: CRASH_LOOP_REASON,
    passing: false,
  });
}
