import type { Account, Fork, Issue, Pull, Repository } from "./entities.ts";
import { formatFullName, type GitHubState } from "./github-state.ts";
import { dequeuePull, rebuildMergeGroups } from "./merge-queue.ts";
import { getBranchTip, getNextIssueNumber, setBranch } from "./repositories.ts";
import { dismissStaleApprovals } from "./reviews.ts";
import { markPullUpdated } from "./triage.ts";

type NewPull = Pick<Pull, "author" | "title" | "body" | "isDraft" | "headBranch" | "head" | "baseBranch">;

export function openPull(
  githubState: GitHubState,
  repository: Repository,
  fields: NewPull,
  hasFork: boolean,
): Pull {
  const pull = githubState.registerEntity<Pull>({
    kind: "PullRequest",
    id: githubState.generateId(),
    repository,
    number: getNextIssueNumber(repository),
    ...fields,
    state: "open",
    headRepository: hasFork ? createFork(githubState, repository, fields.author) : repository,
    base: getBranchTip(repository, fields.baseBranch),
    labels: [],
    requestedReviewers: [],
    comments: [],
    reviews: [],
    threads: [],
    timeline: [],
    reactions: [],
    createdAt: githubState.formatTimestamp(),
    updatedAt: githubState.formatTimestamp(),
    lastEdit: null,
    closedAt: null,
    merge: null,
    mergeabilityCacheKey: null,
  });
  repository.pulls.push(pull);
  repository.git.setRef(`refs/pull/${pull.number}/head`, pull.head);
  if (!hasFork) moveBranch(githubState, repository, pull.headBranch, pull.head, pull.author);
  githubState.onEvent({ name: "pull_request", action: "opened", pull, sender: pull.author });
  return pull;
}

export function moveBranch(
  githubState: GitHubState,
  repository: Repository,
  branch: string,
  oid: string,
  actor: Account,
): void {
  const previousSha = repository.tipShasByBranch.get(branch);
  setBranch(repository, branch, oid);
  for (const pull of repository.pulls) {
    const isOpenOnBranch = pull.state === "open" && pull.baseBranch === branch;
    // The pull request's diff changes too, and no webhook is sent.
    if (previousSha && isOpenOnBranch && repository.git.listCommitsBetween(oid, previousSha).length > 0) {
      pull.base = oid;
      pull.timeline.push({
        kind: "BaseRefForcePushedEvent",
        id: githubState.generateId(),
        actor,
        createdAt: githubState.formatTimestamp(),
      });
    }
    if (!isFromFork(pull) && pull.headBranch === branch) updatePullHead(githubState, pull, oid, actor);
  }
  rebuildMergeGroups(githubState, repository, branch);
}

export function pushToPull(githubState: GitHubState, pull: Pull, oid: string, actor: Account): void {
  if (!pull.headRepository) throw new Error(`Cannot push to #${pull.number}: its fork is deleted`);
  if (isFromFork(pull)) updatePullHead(githubState, pull, oid, actor);
  else moveBranch(githubState, pull.repository, pull.headBranch, oid, actor);
}

export function changeBase(githubState: GitHubState, pull: Pull, branch: string, sender: Account): void {
  const changes = { base: { ref: { from: pull.baseBranch }, sha: { from: pull.base } } };
  dequeuePull(githubState, pull, "MANUAL", sender);
  pull.base = getBranchTip(pull.repository, branch);
  pull.timeline.push({
    kind: "BaseRefChangedEvent",
    previousBranch: pull.baseBranch,
    currentBranch: branch,
    ...markPullUpdated(githubState, pull, sender),
  });
  pull.baseBranch = branch;
  githubState.onEvent({
    name: "pull_request",
    action: "edited",
    pull,
    sender,
    extraPayloadFields: { changes },
  });
  dismissStaleApprovals(githubState, pull, sender);
}

export function editPull(
  githubState: GitHubState,
  pull: Pull,
  editedFields: { title?: string; body?: string },
  sender: Account,
): void {
  const changes = {
    title: editedFields.title === undefined ? undefined : { from: pull.title },
    body: editedFields.body === undefined ? undefined : { from: pull.body },
  };
  pull.title = editedFields.title ?? pull.title;
  pull.body = editedFields.body ?? pull.body;
  pull.updatedAt = githubState.formatTimestamp();
  if (changes.title)
    pull.timeline.push({
      kind: "RenamedTitleEvent",
      id: githubState.generateId(),
      actor: sender,
      createdAt: pull.updatedAt,
    });
  if (changes.body) pull.lastEdit = { editor: sender, editedAt: pull.updatedAt };
  githubState.onEvent({
    name: "pull_request",
    action: "edited",
    pull,
    sender,
    extraPayloadFields: { changes },
  });
}

export function setPullDraft(githubState: GitHubState, pull: Pull, isDraft: boolean, sender: Account): void {
  if (isDraft) dequeuePull(githubState, pull, "MANUAL", sender);
  pull.isDraft = isDraft;
  pull.updatedAt = githubState.formatTimestamp();
  githubState.onEvent({
    name: "pull_request",
    action: isDraft ? "converted_to_draft" : "ready_for_review",
    pull,
    sender,
  });
}

export function setPullState(
  githubState: GitHubState,
  pull: Pull,
  state: Pull["state"],
  sender: Account,
): void {
  if (pull.merge && state === "open") throw new Error(`Cannot reopen merged pull request #${pull.number}`);
  dequeuePull(githubState, pull, "MANUAL", sender);
  pull.state = state;
  pull.updatedAt = githubState.formatTimestamp();
  pull.closedAt = state === "closed" ? pull.updatedAt : null;
  githubState.onEvent({
    name: "pull_request",
    action: state === "closed" ? "closed" : "reopened",
    pull,
    sender,
  });
  if (!isFromFork(pull))
    updatePullHead(githubState, pull, getBranchTip(pull.repository, pull.headBranch), sender);
}

export function getPullStatus(pull: Pull): "open" | "closed" | "merged" {
  return pull.merge ? "merged" : pull.state;
}

export function isFromFork(pull: Pull): boolean {
  return pull.headRepository !== pull.repository;
}

const CLOSING_REFERENCE_PATTERN =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+([\w.-]+\/[\w.-]+)?#(\d+)/gi;

/** Lists the issues that `body` references with a closing keyword, if `baseBranch` is the default branch. */
export function listClosingIssues(githubState: GitHubState, { repository, baseBranch, body }: Pull): Issue[] {
  if (baseBranch !== repository.defaultBranch) return [];
  const issues = [...body.matchAll(CLOSING_REFERENCE_PATTERN)].flatMap(
    ([, name = formatFullName(repository), number]) =>
      githubState.findRepository(name)?.issues.find((issue) => issue.number === Number(number)) ?? [],
  );
  return [...new Set(issues)];
}

function updatePullHead(githubState: GitHubState, pull: Pull, newSha: string, sender: Account): void {
  const previousSha = pull.head;
  if (pull.state === "closed" || previousSha === newSha) return;
  dequeuePull(githubState, pull, "MANUAL", sender);
  if (pull.repository.git.listCommitsBetween(newSha, previousSha).length > 0) {
    pull.timeline.push({ kind: "HeadRefForcePushedEvent", ...markPullUpdated(githubState, pull, sender) });
  }
  pull.head = newSha;
  pull.base = getBranchTip(pull.repository, pull.baseBranch);
  pull.updatedAt = githubState.formatTimestamp();
  pull.repository.git.setRef(`refs/pull/${pull.number}/head`, newSha);
  githubState.onEvent({
    name: "pull_request",
    action: "synchronize",
    pull,
    sender,
    extraPayloadFields: { before: previousSha, after: newSha },
  });
  dismissStaleApprovals(githubState, pull, sender);
}

function createFork(
  githubState: GitHubState,
  { name, isPrivate, defaultBranch }: Repository,
  owner: Account,
): Fork {
  return {
    kind: "Repository",
    id: githubState.generateId(),
    owner,
    name,
    isPrivate,
    isArchived: false,
    defaultBranch,
  };
}
