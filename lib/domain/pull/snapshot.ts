import type { CiResult, MergeMethod } from "#/lib/domain/merge/inputs.ts";
import type { CheckAnnotation } from "./pull-metadata.ts";

export type RepositoryName = { owner: string; name: string };

/** A bot's login ends in `[bot]`, as in REST and webhooks. A deleted account is `ghost`, with no id. */
export type GitHubActor = { id: number | null; login: string; isBot: boolean };

export type PullComment = {
  id: number;
  nodeId: string;
  url: string;
  author: GitHubActor;
  /** Whether the App that loaded the snapshot wrote the comment. Markers in other comments are untrusted. */
  isAuthoredByApp: boolean;
  body: string;
  createdAt: Date;
  /** The id of the review that contains the comment. Set only for a thread comment. */
  reviewId?: number;
};

export type GitHubReview = PullComment & {
  state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" | "DISMISSED" | "PENDING";
  /** Set only on a bot's review. A user's review gets an empty `body` instead. */
  isEditedByOtherUser?: boolean;
  /** The reviewed commit's SHA. Null if a force-push or a merge into the branch followed the review. */
  commit: string | null;
};

export type ReviewThread = {
  id: string;
  path: string;
  side: "head" | "base";
  /** The current line number, or null if the thread is outdated. */
  line: number | null;
  startLine: number | null;
  /** The line number at the reviewed commit. */
  originalLine: number | null;
  originalStartLine: number | null;
  isResolved: boolean;
  resolvedBy: GitHubActor | null;
  comments: PullComment[];
};

export type ReviewRequest = { kind: "label" | "user" | "team"; name: string };

/** `queuedAt` is set until GitHub Actions starts the run. */
export type WorkflowResult = CiResult & { queuedAt?: Date };

export type CheckRun = { id: number; conclusion: string | null; title: string; summary: string };

/** The state of a pull request on GitHub at one point in time. */
export type PullSnapshot = {
  repository: RepositoryName & {
    id: number;
    defaultBranch: string | null;
    defaultHead: string;
    policySource: string | null;
    mergeMethods: MergeMethod[];
  };
  id: number;
  nodeId: string;
  number: number;
  url: string;
  title: string;
  body: string;
  state: "open" | "closed" | "merged";
  isDraft: boolean;
  isFork: boolean;
  createdAt: Date;
  updatedAt: Date;
  author: GitHubActor;
  /** The last editor of each text. Undefined if it was never edited. */
  titleEditor?: GitHubActor;
  bodyEditor?: GitHubActor;
  head: string;
  headRef: string;
  base: string;
  baseRef: string;
  /** Changes when the base branch is replaced or force-pushed, either of which can add unreviewed code to the diff. */
  baseKey: string;
  baseChangedAt: Date | null;
  commits: { sha: string; email: string; message: string; isSignedByGitHub: boolean }[];
  labels: string[];
  issues: { number: number; title: string; body: string }[];
  comments: PullComment[];
  reviews: GitHubReview[];
  threads: ReviewThread[];
  /** The current labels and review requests, each with the timeline event that created it. */
  requests: (ReviewRequest & { eventId: string; actor: GitHubActor; createdAt: Date })[];
  /** Pending reviewers, with the time of each request in the loaded part of the timeline. */
  requestedReviewers: { name: string; requestTimes: Date[] }[];
  /** Whether a review is requested from a team, which GitHub hides from an App without `members: read`. */
  hasHiddenTeamRequest: boolean;
  /** The head's checks, excluding the App's own check run. `details` is the text of a check's output. */
  checks: (CiResult & { details: string; annotations: CheckAnnotation[] })[];
  /** GitHub Actions results that have no check run. */
  workflows: WorkflowResult[];
  hasAllChecks: boolean;
  ownCheck: CheckRun | null;
  /** Null while GitHub computes mergeability. */
  hasConflicts: boolean | null;
  /** The merge state under GitHub's branch rules. */
  mergeState: string;
  /** The open pull requests whose head branch is this pull request's base. */
  parentPullNumbers: number[];
  hasMergeQueue: boolean;
  /** `head` is the merge group's commit, once there is one. */
  queueEntry: { id: string; enqueuer: GitHubActor; head: string | null } | null;
  mergedBy: string | null;
};

export function isAppEmail(email: string, appSlug: string): boolean {
  return email.includes(`+${appSlug}[bot]@`);
}
