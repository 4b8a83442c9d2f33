import { matchesBranch } from "#/lib/domain/policy/globs.ts";
import { hasWriterLabel, isActorListed, type PullState } from "#/lib/domain/pull/pull-state.ts";
import type { FeedbackItem } from "./feedback.ts";

/**
 * Whether `pullState.policy` treats the pull request as Tribunal's own. False for a fork, whose branch names are
 * arbitrary.
 */
export function isOwnPull(pullState: PullState): boolean {
  const { snapshot, policy } = pullState;
  if (snapshot.isFork) return false;
  return (
    matchesBranch(policy.own_branches, snapshot.headRef) ||
    isActorListed(policy.own_authors, snapshot.author) ||
    hasWriterLabel(pullState, policy.own_labels)
  );
}

export function isRespondEnabled({ policy }: Pick<PullState, "policy">): boolean {
  return policy.respond && policy.mode !== "observe";
}

export function isFixCommandEnabled({ policy }: Pick<PullState, "policy">): boolean {
  return (policy.respond || policy.fix_on_request) && policy.mode !== "observe";
}

/** Whether the policy allows work on all of `feedbackItems`. `fix_on_request` covers only `fix` commands. */
export function isFeedbackAllowed(
  feedbackItems: FeedbackItem[],
  pullState: Pick<PullState, "policy">,
): boolean {
  return feedbackItems.every(({ kind }) => kind === "order")
    ? isFixCommandEnabled(pullState)
    : isRespondEnabled(pullState);
}

/** Returns false for a fork, and if `headRef` is the default branch, where a pushed fix would bypass review. */
export function canPush({ snapshot }: Pick<PullState, "snapshot">): boolean {
  return !snapshot.isFork && snapshot.headRef !== snapshot.repository.defaultBranch;
}
