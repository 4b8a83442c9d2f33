import type { ActionError } from "#/lib/domain/findings/validate-action.ts";
import { createConflictError } from "#/lib/domain/findings/validate-action.ts";
import { findRemainingReviewEstimate } from "#/lib/domain/report/remaining-review-estimate.ts";
import type { PullState } from "./pull-state.ts";
import { findActiveIteration, findCurrentIteration, listActsSince } from "./review-status.ts";

/**
 * Returns the validation error, or null if the user can continue the review in `pullState`. Continuing requires
 * `isAdmin`.
 */
export function validateContinueAction(
  pullState: PullState,
  { isAdmin }: { isAdmin: boolean },
): ActionError | null {
  if (!isAdmin)
    return { kind: "forbidden", text: "Only an admin of the repository can allow more spending." };
  const iteration = findCurrentIteration(pullState);
  if (!iteration || !findRemainingReviewEstimate(iteration.outcome?.failures))
    return createConflictError(
      "No spending limit stopped the review of this commit, so there is nothing to continue.",
    );
  if (pullState.inactiveReason) return createConflictError(`The repository is ${pullState.inactiveReason}.`);
  const lastRequest = listActsSince(iteration, pullState.history).findLast(
    ({ kind }) => kind === "continue" || kind === "pause",
  );
  return findActiveIteration(pullState.history) || lastRequest?.kind === "continue"
    ? createConflictError("Another iteration is queued or running. Retry after that iteration has ended.")
    : null;
}
