export const LABEL_BY_STATUS_CODE = {
  not_reviewed: "Not reviewed",
  queued: "Queued",
  reviewing: "Reviewing",
  responding: "Responding",
  waiting_for_quota: "Waiting for quota",
  retrying: "Retry scheduled",
  spending_limit: "Spending limit reached",
  incomplete: "Incomplete",
  pending_approval: "Pending approval",
  review_rejected: "Review rejected",
  needs_attention: "Needs attention",
  paused: "Paused",
  approved: "Approve",
  commented: "Comment",
  changes_requested: "Request changes",
} as const;

export type StatusCode = keyof typeof LABEL_BY_STATUS_CODE;

/** `causes` and `nextStep` are Markdown. `nextStep` is null if no user has to act or wait. */
export type PullStatus = { code: StatusCode; label: string; causes: string[]; nextStep: string | null };

const STOPPED_STATUS_CODES: StatusCode[] = ["waiting_for_quota", "retrying", "spending_limit", "incomplete"];

/** Whether `code` means that a limit or an error stopped the review. */
export function isReviewStopped({ code }: Pick<PullStatus, "code">): boolean {
  return STOPPED_STATUS_CODES.includes(code);
}
