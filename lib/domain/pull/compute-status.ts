import { type Decision, isNotReviewed, type Verdict } from "#/lib/domain/findings/decision.ts";
import { sanitizeInlineMarkdown } from "#/lib/domain/markdown/markdown.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import { listFailureCauses } from "#/lib/domain/report/finding-text.ts";
import { findRemainingReviewEstimate } from "#/lib/domain/report/remaining-review-estimate.ts";
import type { StageFailure } from "#/lib/domain/report/report.ts";
import { getRetryDelaySeconds } from "./retry.ts";
import { LABEL_BY_STATUS_CODE, type PullStatus, type StatusCode } from "./status-codes.ts";
import type { CheckContent } from "./write.ts";

/** The stored data that determines a status. Loading it requires no GitHub request. */
export type PullStatusInput = {
  /** False for a closed pull request and for a trial, on which no user can act. */
  isActionable: boolean;
  isDraft: boolean;
  verdict: Verdict | null;
  decision: Decision | null;
  isOverridden: boolean;
  check: Pick<CheckContent, "conclusion" | "title"> | null;
  attention: string[]; // The reasons why the pull request needs attention, as Markdown.
  activeIteration: Pick<IterationRow, "kind" | "status" | "reason"> | null;
  /** Whether a review has ended since the last sync. */
  hasUnsyncedReview: boolean;
  pendingApproval: "review" | "fixes" | null;
  /** Whether a user rejected the latest review of the head. */
  isRejected: boolean;
  pauseScope: "pull" | "repository" | null;
  /** The failures of each consecutive incomplete review of the head, oldest first. */
  failedAttempts: StageFailure[][];
};

const STATUS_CODE_BY_DECISION = {
  APPROVE: "approved",
  COMMENT: "commented",
  REQUEST_CHANGES: "changes_requested",
} as const;

/**
 * Computes from `statusInput` the status that the inbox, the lists, Activity, health and the pull request page show.
 */
export function computePullStatus(statusInput: PullStatusInput): PullStatus {
  const status =
    findActiveStatus(statusInput) ??
    findApprovalStatus(statusInput) ??
    findIncompleteStatus(statusInput) ??
    findBlockedStatus(statusInput) ??
    getDecisionStatus(statusInput);
  return {
    ...status,
    causes: [...statusInput.attention, ...status.causes],
    nextStep: statusInput.isActionable ? status.nextStep : null,
  };
}

/** The status of an iteration that a later one has superseded, or null if it has no `failures`. */
export function findSupersededStatus(failures: StageFailure[]): PullStatus | null {
  if (failures.length === 0) return null;
  const code = findRemainingReviewEstimate(failures) ? "spending_limit" : "incomplete";
  return createStatus(code, describeFailureCauses(failures));
}

function describeFailureCauses(failures: StageFailure[]): string[] {
  return listFailureCauses(failures).map(({ text }) => text);
}

function createStatus(code: StatusCode, causes: string[] = [], nextStep: string | null = null): PullStatus {
  return { code, label: LABEL_BY_STATUS_CODE[code], causes, nextStep };
}

function findActiveStatus({ activeIteration, hasUnsyncedReview, check }: PullStatusInput): PullStatus | null {
  // `check` has no conclusion, and `decision` is outdated, until a sync evaluates the review.
  if (!activeIteration)
    return hasUnsyncedReview && check?.conclusion === null ? createStatus("reviewing") : null;
  const { kind, status, reason } = activeIteration;
  if (status === "queued") return createStatus("queued");
  if (status !== "waiting") return createStatus(kind === "review" ? "reviewing" : "responding");
  return createStatus(
    "waiting_for_quota",
    reason ? [sanitizeInlineMarkdown(reason)] : [],
    "It resumes automatically when the limit resets, or when the instance's owner raises it.",
  );
}

function findApprovalStatus({ pendingApproval, isRejected, check }: PullStatusInput): PullStatus | null {
  if (pendingApproval === "review")
    return createStatus(
      "pending_approval",
      ["The review is not posted yet."],
      "A writer must post or reject it.",
    );
  if (pendingApproval === "fixes")
    return createStatus(
      "pending_approval",
      ["The fixes are not pushed yet."],
      "A writer must push or reject them.",
    );
  // Any other conclusion means that the decision has since changed to one that is already posted.
  if (!isRejected || (check && check.conclusion !== "action_required")) return null;
  return createStatus(
    "review_rejected",
    ["A writer rejected the review, so it was not posted."],
    "Push a commit, re-run the review or override the decision.",
  );
}

function findIncompleteStatus(statusInput: PullStatusInput): PullStatus | null {
  const { verdict, isOverridden, failedAttempts, isActionable, pauseScope } = statusInput;
  if (verdict !== "INCOMPLETE" || isOverridden) return null;
  const failures = failedAttempts.at(-1) ?? [];
  const causes = describeFailureCauses(failures);
  if (findRemainingReviewEstimate(failures))
    return createStatus("spending_limit", causes, "An admin can allow more spending with **Continue**.");
  if (isActionable && !pauseScope && getRetryDelaySeconds(failedAttempts.length, failures))
    return createStatus("retrying", causes, "It is retried automatically when the service responds again.");
  return createStatus("incomplete", causes, "Fix the cause, and then **Re-run** the review.");
}

function findBlockedStatus({
  attention,
  pauseScope,
  check,
  isActionable,
}: PullStatusInput): PullStatus | null {
  if (attention.length > 0)
    return createStatus("needs_attention", [], "A writer must resolve this on GitHub or in the dashboard.");
  // A pause does not replace a failed check or an override, and a paused repository keeps its finished reviews.
  if (!isActionable || !pauseScope || (check && check.conclusion !== "action_required")) return null;
  return pauseScope === "pull"
    ? createStatus(
        "paused",
        ["A writer paused Tribunal on this pull request."],
        "A writer can **Resume** it.",
      )
    : createStatus(
        "paused",
        ["An admin paused Tribunal in this repository."],
        "An admin can resume it on the repository's page.",
      );
}

function getDecisionStatus({ verdict, decision, isOverridden, check, isDraft }: PullStatusInput): PullStatus {
  if (!decision) {
    const causes = check ? [`${sanitizeInlineMarkdown(check.title)}.`] : isDraft ? ["It is a draft."] : [];
    return createStatus("not_reviewed", causes, "A writer can start a review.");
  }
  return !isOverridden && (check?.conclusion === "skipped" || isNotReviewed({ verdict, decision }))
    ? createStatus("not_reviewed", ["No file of this change can be read."])
    : createStatus(STATUS_CODE_BY_DECISION[decision]);
}
