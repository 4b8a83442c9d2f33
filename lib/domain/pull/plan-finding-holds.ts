import { getPostedFindingNumbers } from "#/lib/domain/desired-state/desired-write.ts";
import { computeDesiredReview } from "#/lib/domain/desired-state/review.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { computeReviewStatus, findCurrentIteration } from "#/lib/domain/pull/review-status.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { HistoryChange } from "./history-change.ts";

/** If the current review in `pullState` is held or rejected, marks its unposted findings as held. */
export function planFindingHolds(pullState: PullState): HistoryChange[] {
  const ids = listFindingsToHold(pullState).map(({ id }) => id);
  return ids.length > 0 ? [{ kind: "update-findings", ids, columns: { holdStatus: "held" } }] : [];
}

function listFindingsToHold(pullState: PullState): TrackedFinding[] {
  const { history, policy } = pullState;
  const iteration = findCurrentIteration(pullState);
  if (!iteration || policy.mode === "observe") return [];
  const blockedStatus = computeDesiredReview(
    pullState,
    computeReviewStatus(iteration, history, policy),
  )?.blockedStatus;
  if (blockedStatus !== "held" && blockedStatus !== "rejected") return [];
  const postedFindingNumbers = getPostedFindingNumbers(history);
  return history.findings.filter(
    ({ number, status, holdStatus }) =>
      holdStatus === null && (status === "open" || status === "noted") && !postedFindingNumbers.has(number),
  );
}
