import type { BareRepository } from "#/test/fakes/github/git/bare-repository.ts";
import type { DiffSide } from "#/test/fakes/github/git/diff.ts";

export type Role = "read" | "triage" | "write" | "maintain" | "admin";
export type MergeMethod = "merge" | "squash" | "rebase";
export type Permissions = Record<string, "read" | "write">;

export interface Account {
  kind: "User" | "Bot" | "Organization";
  id: number;
  /** The login in REST format, in which a bot's login ends in `[bot]`. */
  login: string;
  isDeleted: boolean;
}

export interface Team {
  kind: "Team";
  id: number;
  slug: string;
}

export interface App {
  kind: "App";
  id: number;
  slug: string;
  owner: Account;
  bot: Account;
}

export interface Installation {
  kind: "Installation";
  id: number;
  account: Account;
  permissions: Permissions;
  repositories: Set<Repository>;
  suspendedAt?: string;
  createdAt: string;
}

/** A fork has no storage of its own: its commits are reached through `refs/pull/N/head`. */
export interface Fork {
  kind: "Repository";
  id: number;
  owner: Account;
  name: string;
  isPrivate: boolean;
  isArchived: boolean;
  defaultBranch: string;
}

export interface Repository extends Fork {
  formerNames: string[];
  git: BareRepository;
  tipShasByBranch: Map<string, string>;
  rolesByCollaborator: Map<Account, Role>;
  rules: {
    requiredApprovalCount: number;
    shouldDismissStaleApprovals: boolean;
    isDismissalRestricted: boolean;
    mergeMethods: Record<MergeMethod, boolean>;
    protectedBranches: Set<string>;
  };
  /** The merge queue entries by base branch, in queue order. */
  mergeQueuesByBranch: Map<string, QueueEntry[]>;
  stacks: PullStack[];
  /** The commits that GitHub signed. */
  verifiedCommits: Set<string>;
  delaysMergeability: boolean;
  issues: Issue[];
  pulls: Pull[];
  labels: Label[];
  checkSuites: CheckSuite[];
  statuses: CommitStatus[];
}

export interface Label {
  kind: "Label";
  id: number;
  name: string;
}

export interface Issue {
  kind: "Issue";
  id: number;
  repository: Repository;
  number: number;
  title: string;
  body: string;
}

export interface Pull extends Omit<Issue, "kind"> {
  kind: "PullRequest";
  author: Account;
  state: "open" | "closed";
  isDraft: boolean;
  /** The repository of the head branch, or null if the fork was deleted. */
  headRepository: Fork | null;
  headBranch: string;
  head: string;
  baseBranch: string;
  /** The base branch's tip at the pull request's last update, which is neither the merge base nor the current tip. */
  base: string;
  labels: Label[];
  requestedReviewers: (Account | Team)[];
  comments: IssueComment[];
  reviews: Review[];
  threads: Thread[];
  timeline: TimelineEvent[];
  reactions: Reaction[];
  createdAt: string;
  updatedAt: string;
  lastEdit: BodyEdit | null;
  closedAt: string | null;
  merge: { actor: Account; commit: string } | null;
  /** The base's tip and the head at the last mergeability query. */
  mergeabilityCacheKey: string | null;
}

export interface QueueEntry {
  kind: "MergeQueueEntry";
  id: number;
  pull: Pull;
  enqueuer: Account;
  enqueuedAt: string;
  group: MergeGroup | null;
}

/** A temporary branch with a pull request merged onto all preceding queue entries. */
export interface MergeGroup {
  branch: string;
  base: string;
  head: string;
}

export interface PullStack {
  kind: "PullRequestStack";
  id: number;
  number: number;
  baseBranch: string;
  /** The stack's pull requests, bottom first. */
  pulls: Pull[];
}

export interface BodyEdit {
  editor: Account;
  editedAt: string;
}

export type TimelineEvent = { id: number; actor: Account; createdAt: string } & (
  | { kind: "LabeledEvent" | "UnlabeledEvent"; label: Label }
  | { kind: "ReviewRequestedEvent" | "ReviewRequestRemovedEvent"; reviewer: Account | Team }
  | { kind: "BaseRefChangedEvent"; previousBranch: string; currentBranch: string }
  | {
      kind:
        | "RenamedTitleEvent"
        | "BaseRefForcePushedEvent"
        | "HeadRefForcePushedEvent"
        | "AddedToMergeQueueEvent"
        | "RemovedFromMergeQueueEvent";
    }
);

export interface Reaction {
  kind: "Reaction";
  id: number;
  author: Account;
  content: string;
}

export interface CommentBase {
  id: number;
  pull: Pull;
  author: Account;
  body: string;
  reactions: Reaction[];
  createdAt: string;
  updatedAt: string;
  lastEdit: BodyEdit | null;
}

export interface IssueComment extends CommentBase {
  kind: "IssueComment";
}

export interface Review extends CommentBase {
  kind: "PullRequestReview";
  state: "PENDING" | "COMMENTED" | "APPROVED" | "CHANGES_REQUESTED" | "DISMISSED";
  commit: string;
  submittedAt: string | null;
}

export interface ReviewComment extends CommentBase {
  kind: "PullRequestReviewComment";
  review: Review;
  thread: Thread;
}

export interface CommentAnchor {
  path: string;
  line: number;
  side: DiffSide;
  startLine: number | null;
  startSide: DiffSide | null;
}

export interface Thread {
  kind: "PullRequestReviewThread";
  id: number;
  pull: Pull;
  commit: string;
  anchor: CommentAnchor;
  diffHunk: string;
  resolvedBy: Account | null;
  comments: ReviewComment[];
}

export interface CheckSuite {
  kind: "CheckSuite";
  id: number;
  repository: Repository;
  app: App;
  sha: string;
  runs: CheckRun[];
  hasPendingJobs?: boolean;
  hasStartupFailure?: boolean;
  isQueued?: boolean;
  updatedAtMs: number;
  /** The workflow run of this suite. GitHub Actions creates one suite per run. */
  workflowRun?: { name: string; event: string };
}

export interface CheckRun {
  kind: "CheckRun";
  id: number;
  suite: CheckSuite;
  name: string;
  status: string;
  conclusion: string | null;
  externalId: string;
  detailsUrl: string | null;
  output: { title: string | null; summary: string | null; text: string | null; annotations: Annotation[] };
  actions: { identifier: string }[];
  /** The log of a GitHub Actions job. */
  log?: string;
  startedAt: string;
  completedAt: string | null;
}

/** A check run annotation, in the REST request format. */
export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  start_column?: number;
  end_column?: number;
  annotation_level: "notice" | "warning" | "failure";
  title?: string;
  message: string;
  raw_details?: string;
}

export interface CommitStatus {
  kind: "StatusContext";
  id: number;
  sha: string;
  context: string;
  state: "pending" | "success" | "failure" | "error";
  description: string | null;
  createdAt: string;
}

/** The entities that can be looked up by id. */
export type GitHubEntity = Repository | Pull | IssueComment | Review | ReviewComment | Thread | CheckRun;
