import type { Account, Pull, Repository } from "./entities.ts";
import { HttpError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";
import { type MergeOptions, writeMerge } from "./merge-commits.ts";
import {
  computeEntryState,
  dequeuePull,
  findMergeQueue,
  findQueueEntry,
  getQueueBot,
  removeQueueEntry,
} from "./merge-queue.ts";
import { findApprovalError, findMergeBlocker } from "./mergeability.ts";
import { changeBase, moveBranch, setPullState } from "./pulls.ts";
import { getBranchTip } from "./repositories.ts";
import { findNextStackedPull, findStack, requireBottomOfStack } from "./stacks.ts";

export interface MergeRequest extends MergeOptions {
  sha?: string;
}

const LABELS_BY_MERGE_METHOD = { merge: "Merge commits", squash: "Squash merges", rebase: "Rebase merges" };

/** Merges `pull` if the repository's rules allow it. No rule requires checks, so failed CI does not block. */
export function mergePullIfAllowed(
  githubState: GitHubState,
  pull: Pull,
  actor: Account,
  request: MergeRequest,
): string {
  const { sha = pull.head, merge_method: method = "merge" } = request;
  if (sha !== pull.head)
    throw new HttpError(409, "Head branch was modified. Review and try the merge again.");
  if (!pull.repository.rules.mergeMethods[method]) {
    throw new HttpError(405, `${LABELS_BY_MERGE_METHOD[method]} are not allowed on this repository.`);
  }
  if (findMergeQueue(pull)) throw new HttpError(405, "Changes must be made through the merge queue");
  if (findStack(pull)) throw new HttpError(403, "Merging stacked PRs via this endpoint is not supported.");
  const errorMessage = findApprovalError(githubState, pull);
  if (errorMessage) throw new HttpError(405, errorMessage);
  return mergePull(githubState, pull, actor, request);
}

export function mergePull(
  githubState: GitHubState,
  pull: Pull,
  actor: Account,
  options: MergeOptions,
): string {
  const errorMessage = findMergeBlocker(pull);
  if (errorMessage) throw new HttpError(405, errorMessage);
  requireBottomOfStack(pull);
  const commit = writeMerge(
    githubState,
    pull,
    getBranchTip(pull.repository, pull.baseBranch),
    actor,
    options,
  );
  if (!commit) throw new HttpError(405, "This branch can't be rebased");
  const queueEntry = findQueueEntry(pull);
  if (queueEntry) removeQueueEntry(githubState, queueEntry, "ALREADY_MERGED", actor);
  completeMerge(githubState, pull, { actor, commit }, actor);
  return commit;
}

/**
 * Merges the first entry in the queue of `branch` if the App's check passed on its group, and removes it if the check
 * failed.
 */
export function advanceQueue(githubState: GitHubState, repository: Repository, branch: string): void {
  const [firstEntry] = repository.mergeQueuesByBranch.get(branch) ?? [];
  if (!firstEntry?.group) return;
  const { pull, enqueuer, group } = firstEntry;
  const entryState = computeEntryState(githubState, firstEntry);
  if (entryState === "UNMERGEABLE") dequeuePull(githubState, pull, "CI_FAILURE", getQueueBot(githubState));
  if (entryState !== "MERGEABLE") return;
  removeQueueEntry(githubState, firstEntry, "MERGE", getQueueBot(githubState));
  completeMerge(githubState, pull, { actor: enqueuer, commit: group.head }, getQueueBot(githubState));
}

function completeMerge(
  githubState: GitHubState,
  pull: Pull,
  merge: NonNullable<Pull["merge"]>,
  sender: Account,
): void {
  const { repository, baseBranch } = pull;
  pull.merge = merge;
  setPullState(githubState, pull, "closed", sender);
  moveBranch(githubState, repository, baseBranch, merge.commit, sender);
  const nextPull = findNextStackedPull(pull);
  if (nextPull?.state === "open") changeBase(githubState, nextPull, baseBranch, sender);
}
