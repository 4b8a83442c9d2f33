import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import { sanitizeInlineMarkdown } from "#/lib/domain/markdown/markdown.ts";
import { EMPTY_MERGE_PLAN, type MergePlan, planMerge } from "#/lib/domain/merge/plan-merge.ts";
import type { AttentionReason } from "#/lib/domain/pull/attention.ts";
import { findActivePause, type PullState } from "#/lib/domain/pull/pull-state.ts";
import { findPendingRetry } from "#/lib/domain/pull/retry.ts";
import {
  computeReviewStatus,
  findCurrentIteration,
  isActive,
  listActsSince,
  type ReviewStatus,
} from "#/lib/domain/pull/review-status.ts";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";
import type { IterationSummary } from "#/lib/domain/records/pull-history.ts";
import { findRemainingReviewEstimate } from "#/lib/domain/report/remaining-review-estimate.ts";
import { listResponseEscalationReasons } from "#/lib/domain/respond/response-writes.ts";
import { findEffect, hasReachedAttemptThreshold } from "./desired-write.ts";
import { computeApprovalDismissals, computeChangeRequestDismissals } from "./dismissals.ts";
import { computeDesiredReview, type DesiredReview } from "./review.ts";

/** The status derived from a `PullState`, shared by the review, the summary and the check run. */
export type PullEvaluation = {
  /** Null until this head and base have been reviewed. */
  reviewStatus: ReviewStatus | null;
  activeIteration: IterationSummary | null;
  review: DesiredReview | null;
  merge: MergePlan;
  attentionReasons: AttentionReason[];
};

const FAILURE_LABEL_BY_WRITE_KIND: Partial<Record<GitHubWrite["kind"], string>> = {
  review: "the review",
  check: "the check run",
  "dismiss-review": "to dismiss an earlier review that no longer holds. Please dismiss it by hand",
};

export function evaluatePull(pullState: PullState): PullEvaluation {
  const { history, policy, snapshot } = pullState;
  const iteration = findCurrentIteration(pullState);
  const reviewStatus = iteration && computeReviewStatus(iteration, history, policy);
  const activeIteration = history.iterations.find(isActive) ?? null;
  if (snapshot.state !== "open")
    return { reviewStatus, activeIteration, review: null, merge: EMPTY_MERGE_PLAN, attentionReasons: [] };

  const review =
    reviewStatus && policy.mode !== "observe" ? computeDesiredReview(pullState, reviewStatus) : null;
  const merge = planMerge(pullState, reviewStatus, review);
  const attentionReasons = [
    ...(reviewStatus && !activeIteration && pullState.inactiveReason !== "disconnected"
      ? listEscalationReasons(pullState, reviewStatus)
      : []),
    ...describeFailedWrites(pullState, reviewStatus, review),
    ...(reviewStatus || activeIteration ? [] : describeHiddenTeamRequest(pullState)),
    ...listResponseEscalationReasons(pullState),
    ...merge.attentionReasons,
  ];
  return { reviewStatus, activeIteration, review, merge, attentionReasons };
}

function listEscalationReasons(
  pullState: PullState,
  { iteration, openFindings, verdict, decision, isAtIterationLimit }: ReviewStatus,
): AttentionReason[] {
  if (isHandledByWriter(iteration, pullState)) return [];
  return [
    ...(verdict === "INCOMPLETE" && !findPendingRetry(pullState)
      ? [
          findRemainingReviewEstimate(iteration.outcome?.failures)
            ? {
                code: "spending_limit" as const,
                text: "A spending limit stopped the review. An admin of the repository can continue it.",
              }
            : { code: "review_incomplete" as const, text: "The review could not be completed." },
        ]
      : []),
    ...openFindings.flatMap(({ number, progress }) =>
      progress.contested
        ? {
            code: `finding_contested:${number}` as const,
            text: `${formatFindingId(number)} needs a ruling: ${progress.contested}.`,
          }
        : [],
    ),
    ...(isAtIterationLimit && decision === "REQUEST_CHANGES"
      ? [
          {
            code: "iteration_limit" as const,
            text: "The iteration limit is reached, and changes are still requested. Fix what is open, or have a writer dismiss it.",
          },
        ]
      : []),
  ];
}

/**
 * Whether a writer has acted since `iteration`. A pause counts only while it is active. `resume` and `remember` do not
 * count, because they do not change the review.
 */
function isHandledByWriter(iteration: IterationSummary, { history }: PullState): boolean {
  return listActsSince(iteration, history).some((act) =>
    act.kind === "pause"
      ? act === findActivePause(history)
      : act.kind !== "resume" && act.kind !== "remember",
  );
}

function describeHiddenTeamRequest({ snapshot, policy, inactiveReason }: PullState): AttentionReason[] {
  return snapshot.hasHiddenTeamRequest && policy.request_teams.length > 0 && !inactiveReason
    ? [
        {
          code: "hidden_team_request",
          text: "A review is requested from a team, but the App cannot match it to `request_teams` without the organization permission `members: read`.",
        },
      ]
    : [];
}

function describeFailedWrites(
  pullState: PullState,
  reviewStatus: ReviewStatus | null,
  review: DesiredReview | null,
): AttentionReason[] {
  const dismissals = [
    ...computeApprovalDismissals(pullState, reviewStatus),
    ...computeChangeRequestDismissals(pullState, reviewStatus),
  ];
  const effectKeys = [...dismissals, ...(review ? [review] : [])].map(({ key }) => key);
  return [...effectKeys, `check:${pullState.snapshot.head}`].flatMap((key) => {
    const effect = findEffect(pullState.history, key);
    if (!effect || (effect.status !== "refused" && !hasReachedAttemptThreshold(effect))) return [];
    return {
      code: `write_refused:${effect.write.kind}` as const,
      text: `GitHub refused ${FAILURE_LABEL_BY_WRITE_KIND[effect.write.kind]}. It said: ${sanitizeInlineMarkdown(effect.error ?? "")}`,
    };
  });
}
