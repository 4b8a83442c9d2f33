import { computeMergeTree } from "#/test/fakes/github/git/plumbing.ts";
import { computeRollupState } from "./checks.ts";
import type { Pull } from "./entities.ts";
import type { GitHubState } from "./github-state.ts";
import { getBranchTip } from "./repositories.ts";
import { computeReviewDecision } from "./reviews.ts";

export type MergeableState = "MERGEABLE" | "CONFLICTING" | "UNKNOWN";

/** Returns the mergeability of `pull`. With `delaysMergeability`, the first query after a change returns UNKNOWN. */
export function queryMergeability(pull: Pull): MergeableState {
  const { repository } = pull;
  const cacheKey = `${getBranchTip(repository, pull.baseBranch)} ${pull.head}`;
  const isFirstQuery = pull.mergeabilityCacheKey !== cacheKey;
  pull.mergeabilityCacheKey = cacheKey;
  if (pull.merge || (isFirstQuery && repository.delaysMergeability)) return "UNKNOWN";
  return hasConflict(pull) ? "CONFLICTING" : "MERGEABLE";
}

export function computeMergeStateStatus(
  githubState: GitHubState,
  pull: Pull,
  mergeableState: MergeableState,
): string {
  if (mergeableState !== "MERGEABLE") return mergeableState === "UNKNOWN" ? "UNKNOWN" : "DIRTY";
  if (pull.isDraft || findApprovalError(githubState, pull)) return "BLOCKED";
  return (computeRollupState(pull.repository, pull.head) ?? "SUCCESS") === "SUCCESS" ? "CLEAN" : "UNSTABLE";
}

/** Returns the reason that even an admin cannot merge `pull`, or undefined if there is none. */
export function findMergeBlocker(pull: Pull): string | undefined {
  if (pull.state === "closed" || hasConflict(pull)) return "Pull Request is not mergeable";
  return pull.isDraft ? "Pull Request is still a draft" : undefined;
}

/** Returns an error message if `pull` lacks required approvals. If none are required, a change request is ignored. */
export function findApprovalError(githubState: GitHubState, pull: Pull): string | undefined {
  const { requiredApprovalCount } = pull.repository.rules;
  if (requiredApprovalCount === 0 || computeReviewDecision(githubState, pull) === "APPROVED")
    return undefined;
  return `At least ${requiredApprovalCount} approving review is required by reviewers with write access.`;
}

function hasConflict({ repository, baseBranch, head }: Pull): boolean {
  return computeMergeTree(repository.git, getBranchTip(repository, baseBranch), head) === undefined;
}
