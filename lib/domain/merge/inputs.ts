import type { ReviewConclusion } from "#/lib/domain/findings/decision.ts";

export type MergeMethod = "merge" | "squash" | "rebase";

/** `unfinished` means ended without a result: it blocks a merge, but does not indicate a defect. */
export type CiResult = {
  name: string;
  /** Set for a GitHub Actions job whose log the App can read. */
  jobId?: number;
  state: "passed" | "skipped" | "failed" | "unfinished" | "pending";
};

/** The merge label, if it is on the pull request. */
export type MergeConsent = { actorLogin: string; isFromWriter: boolean; isForThisHead: boolean };

/** The inputs of the merge conditions. */
export type MergeInputs = {
  isOwnPullRequest: boolean;
  consent: MergeConsent | null;
  /** Writers other than the author who have approved this head against this base. */
  approverLogins: string[];
  /** Null until this head and base have been reviewed. */
  review:
    | (ReviewConclusion & {
        hasReadFiles: boolean;
        unreadPaths: string[];
        protectedPaths: string[];
        waivedFindingIds: string[];
      })
    | null;
  /** A description of Tribunal's pending or blocked work on the pull request, if any. */
  pendingWork: string | null;
  isPolicyValid: boolean;
  /** Excludes Tribunal's own check. Null if GitHub did not return all checks. */
  ci: CiResult[] | null;
  /** The workflow runs that GitHub Actions has not started, with the time spent in the queue. */
  queuedRuns: { name: string; queuedSeconds: number }[];
  headAgeSeconds: number;
  changesRequestedBy: string[];
  reRequestedReviewers: string[];
  unresolvedThreads: { path: string; reviewer: string }[];
  labels: string[];
  title: string;
  isDraft: boolean;
  /** Null while GitHub computes mergeability. */
  hasConflicts: boolean | null;
  /** The open pull requests whose head branch is this pull request's base. */
  parentPullNumbers: number[];
  allowedMethods: MergeMethod[];
  hasMergeQueue: boolean;
};
