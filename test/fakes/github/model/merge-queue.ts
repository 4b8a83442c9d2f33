import { computeSuiteOutcome, listCheckSuites } from "./checks.ts";
import type { Account, Pull, QueueEntry, Repository } from "./entities.ts";
import { createUnprocessableError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";
import { writeMerge } from "./merge-commits.ts";
import { findApprovalError, findMergeBlocker } from "./mergeability.ts";
import { deleteBranch, getBranchTip, setBranch } from "./repositories.ts";
import { findStack } from "./stacks.ts";
import { markPullUpdated } from "./triage.ts";

export const QUEUE_BRANCH_PREFIX = "gh-readonly-queue/";

type DequeueReason = "MANUAL" | "MERGE" | "MERGE_CONFLICT" | "CI_FAILURE" | "ALREADY_MERGED";

export function findMergeQueue({ repository, baseBranch }: Pull): QueueEntry[] | undefined {
  return repository.mergeQueuesByBranch.get(baseBranch);
}

export function findQueueEntry(pull: Pull): QueueEntry | undefined {
  return findMergeQueue(pull)?.find((entry) => entry.pull === pull);
}

export function getQueueBot(githubState: GitHubState): Account {
  return githubState.ensureAccount("github-merge-queue[bot]");
}

/** Derives a queue entry's state from the App's check on `group`, which is the queue's only required check. */
export function computeEntryState(
  githubState: GitHubState,
  { pull, group }: QueueEntry,
): "AWAITING_CHECKS" | "MERGEABLE" | "UNMERGEABLE" {
  if (!group) return "UNMERGEABLE";
  const suite = listCheckSuites(pull.repository, group.head).find(({ app }) => app === githubState.app);
  const conclusion = suite && computeSuiteOutcome(suite).conclusion;
  if (!conclusion) return "AWAITING_CHECKS";
  return conclusion === "success" ? "MERGEABLE" : "UNMERGEABLE";
}

export function enqueuePull(
  githubState: GitHubState,
  pull: Pull,
  enqueuer: Account,
  expectedHead?: string | null,
): QueueEntry {
  const queue = findMergeQueue(pull);
  if (!queue) throw createUnprocessableError(`No merge queue found for branch '${pull.baseBranch}'`);
  if (findQueueEntry(pull)) throw createUnprocessableError("Pull request is already in the queue");
  if ((expectedHead ?? pull.head) !== pull.head) throw createUnprocessableError("Head branch was modified");
  const errorMessage = findMergeBlocker(pull) ?? findApprovalError(githubState, pull);
  if (errorMessage) throw createUnprocessableError(errorMessage);
  if (findStack(pull))
    throw createUnprocessableError("A stacked pull request must be merged with the asynchronous API");

  const enqueuedAt = githubState.formatTimestamp();
  const entry: QueueEntry = {
    kind: "MergeQueueEntry",
    id: githubState.generateId(),
    pull,
    enqueuer,
    enqueuedAt,
    group: null,
  };
  queue.push(entry);
  pull.timeline.push({ kind: "AddedToMergeQueueEvent", ...markPullUpdated(githubState, pull, enqueuer) });
  githubState.onEvent({ name: "pull_request", action: "enqueued", pull, sender: enqueuer });
  rebuildMergeGroups(githubState, pull.repository, pull.baseBranch);
  return entry;
}

/** Removes `pull` from the merge queue. No-op if it is not queued. */
export function dequeuePull(
  githubState: GitHubState,
  pull: Pull,
  reason: DequeueReason,
  sender: Account,
): void {
  const entry = findQueueEntry(pull);
  if (!entry) return;
  removeQueueEntry(githubState, entry, reason, sender);
  rebuildMergeGroups(githubState, pull.repository, pull.baseBranch);
}

/** Creates a new group for each entry in the queue of `branch` whose group is not based on its current predecessor. */
export function rebuildMergeGroups(githubState: GitHubState, repository: Repository, branch: string): void {
  let base = getBranchTip(repository, branch);
  for (const entry of repository.mergeQueuesByBranch.get(branch) ?? []) {
    if (entry.group?.base !== base) createMergeGroup(githubState, entry, base);
    base = entry.group?.head ?? base;
  }
}

export function removeQueueEntry(
  githubState: GitHubState,
  entry: QueueEntry,
  reason: DequeueReason,
  sender: Account,
): void {
  const { pull } = entry;
  pull.repository.mergeQueuesByBranch.set(
    pull.baseBranch,
    findMergeQueue(pull)?.filter((candidate) => candidate !== entry) ?? [],
  );
  destroyMergeGroup(githubState, entry, reason === "MERGE" ? "merged" : "dequeued");
  pull.timeline.push({ kind: "RemovedFromMergeQueueEvent", ...markPullUpdated(githubState, pull, sender) });
  githubState.onEvent({
    name: "pull_request",
    action: "dequeued",
    pull,
    sender,
    extraPayloadFields: { reason },
  });
}

function createMergeGroup(githubState: GitHubState, entry: QueueEntry, base: string): void {
  const { pull, enqueuer } = entry;
  destroyMergeGroup(githubState, entry, "invalidated");
  const head = writeMerge(githubState, pull, base, enqueuer);
  if (!head) {
    removeQueueEntry(githubState, entry, "MERGE_CONFLICT", getQueueBot(githubState));
    return;
  }
  const group = { branch: `${QUEUE_BRANCH_PREFIX}${pull.baseBranch}/pr-${pull.number}-${base}`, base, head };
  entry.group = group;
  setBranch(pull.repository, group.branch, head);
  githubState.onEvent({ name: "merge_group", action: "checks_requested", pull, group, sender: enqueuer });
}

function destroyMergeGroup(
  githubState: GitHubState,
  entry: QueueEntry,
  reason: "merged" | "dequeued" | "invalidated",
): void {
  const { pull, group } = entry;
  if (!group) return;
  entry.group = null;
  deleteBranch(pull.repository, group.branch);
  githubState.onEvent({
    name: "merge_group",
    action: "destroyed",
    pull,
    group,
    sender: getQueueBot(githubState),
    extraPayloadFields: { reason },
  });
}
