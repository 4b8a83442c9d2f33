import type { CiExplanation } from "#/lib/domain/records/iteration.ts";
import { findActivePause, type PullState } from "./pull-state.ts";
import { findCurrentIteration } from "./review-status.ts";
import type { PullSnapshot } from "./snapshot.ts";

export type FailedCheck = PullSnapshot["checks"][number];

/** Limits the cost of a failed matrix, or of a job that is re-run repeatedly. */
const MAX_EXPLANATIONS_PER_HEAD = 3;

export function listFailedChecks({ checks }: PullSnapshot): FailedCheck[] {
  return checks.filter(({ state }) => state === "failed");
}

/** Returns the CI explanations in `history` for `snapshot.head`, including attempts whose `text` is null. */
export function listCiExplanations({ history, snapshot }: PullState): CiExplanation[] {
  return history.iterations
    .filter(({ head }) => head === snapshot.head)
    .flatMap(({ outcome }) => outcome?.ciExplanations ?? []);
}

/** Returns the ids of the failed GitHub Actions jobs in `pullState` that have no explanation attempt. */
export function listUnexplainedJobIds(pullState: PullState): number[] {
  const { snapshot, history, policy, inactiveReason } = pullState;
  // With a hold, model output is posted only after a user's approval, and an explanation has no approval step.
  const canPost = policy.mode !== "observe" && policy.hold.length === 0;
  const isStopped = snapshot.state !== "open" || inactiveReason !== null || findActivePause(history) !== null;
  if (!canPost || isStopped || findCurrentIteration(pullState)?.status !== "complete") return [];

  const attemptedJobIds = new Set(listCiExplanations(pullState).map(({ jobId }) => jobId));
  return listFailedChecks(snapshot)
    .flatMap(({ jobId }) => (jobId === undefined || attemptedJobIds.has(jobId) ? [] : jobId))
    .slice(0, Math.max(MAX_EXPLANATIONS_PER_HEAD - attemptedJobIds.size, 0));
}
