import type { FileStatus } from "#/lib/domain/diff/change.ts";
import type { TextConversion } from "#/lib/domain/diff/conversion.ts";
import type { UnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import type { Decision, ReviewConclusion } from "#/lib/domain/findings/decision.ts";
import type {
  Disposition,
  Finding,
  FindingStatus,
  PanelReviewer,
  Reviewer,
} from "#/lib/domain/findings/finding.ts";
import type { Lesson } from "#/lib/domain/findings/lesson.ts";
import type { Guidance } from "#/lib/domain/rules/guidance.ts";
import type { CitableRule } from "#/lib/domain/rules/rule.ts";
import type { RemainingReviewEstimate } from "./remaining-review-estimate.ts";

export type ScopedFile = {
  path: string;
  /** The path before the change. Set only for a renamed file. */
  oldPath?: string;
  status: FileStatus;
  additions: number; // The number of added lines.
  deletions: number; // The number of removed lines.
  /** False if the file is excluded from review, in which case `reason` is set. */
  read: boolean;
  reason: UnreadReason | null;
  /** The conversion applied to the file's content before review, if any. */
  conversion?: TextConversion;
};

export type ReviewScope = {
  files: ScopedFile[];
  /** The hunk count. Later iterations exclude hunks covered by a complete review. */
  hunks: number;
  spec: string | null;
  tasks: string | null;
  task: string | null;
  guidelines: string[];
  skills: string[];
  lessons?: Lesson[];
  /** The rules that a finding may cite. Like `guidance`, it is absent from reviews that release 0.1 stored. */
  rules?: CitableRule[];
  /** The applied and omitted guidance items, with the reason for each omission. */
  guidance?: Guidance[];
};

export type StageFailure = {
  part: number; // The number of the part whose stage failed.
  role: string;
  reason: string;
  retryAt: string | null;
  /** Whether the failure is transient, so that a retry can succeed. The key is stored. */
  passing: boolean;
  /**
   * Set if a spending limit caused the failure. The first such failure of a review also has the estimate for the
   * remaining work, under the stored key `shortfall`.
   */
  isOverBudget?: true;
  shortfall?: RemainingReviewEstimate;
};

export type SkippedReviewer = { reviewer: Reviewer; reason: string };

export type PanelOutput = {
  reviewers: PanelReviewer[];
  /** The reviewers that had no relevant files. */
  skipped?: SkippedReviewer[];
  findings: Finding[];
  /** `from` is the reviewer that wrote the note. `held` is true if the critic confirmed it. The keys are public. */
  handoffs: { from: PanelReviewer; note: string; held: boolean; reason: string }[];
  walkthrough: string[];
  positives: string[]; // The panel's remarks on what the change does well.
  failures: StageFailure[];
};

export type ReviewSpending = {
  calls: number; // The number of model calls.
  inputTokens: number;
  /** The number of `inputTokens` that were read from the cache. */
  cachedTokens: number;
  outputTokens: number;
  dollars: number; // The total cost in US dollars. The key is an API field.
};

/** In a pull request's report, `disposition` is the status of a kept finding that is no longer open. */
export type ReportedFinding = Omit<Finding, "disposition"> & {
  disposition: Disposition | Exclude<FindingStatus, "open">;
};

/** The user who set a report's `decision`. `replaced` is the decision before the override. */
export type ReportOverride = { actor: string; reason: string; replaced: Decision };

export type ReviewReport = Omit<PanelOutput, "findings"> &
  ReviewConclusion & {
    findings: ReportedFinding[];
    title: string;
    scope: ReviewScope;
    override?: ReportOverride;
    notices: string[];
    spending: ReviewSpending;
  };

/** Only the monthly limit resets, so no other budget failure has a `retryAt`. */
export function isMonthlyLimitFailure({ isOverBudget, retryAt }: StageFailure): boolean {
  return Boolean(isOverBudget && retryAt);
}
