import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import { formatCodeSpan, sanitizeInlineMarkdown } from "#/lib/domain/markdown/markdown.ts";
import { getReplacedDecision } from "#/lib/domain/pull/replaced-decision.ts";
import {
  computeReviewStatus,
  findDecidingOverride,
  findLatestReview,
} from "#/lib/domain/pull/review-status.ts";
import { collectWalkthroughs } from "#/lib/domain/pull/walkthroughs.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { PullHistory, TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type {
  ReportedFinding,
  ReviewReport,
  ReviewScope,
  ReviewSpending,
} from "#/lib/domain/report/report.ts";

const EMPTY_SCOPE: ReviewScope = {
  files: [],
  hunks: 0,
  spec: null,
  tasks: null,
  task: null,
  guidelines: [],
  skills: [],
};

/** Builds the report of all reviews, with each finding's current status. Returns null until a review has ended. */
export function buildPullReport(
  pull: PullRow,
  history: PullHistory,
  spending: ReviewSpending,
): ReviewReport | null {
  const latestReview = findLatestReview(history);
  if (!latestReview?.outcome) return null;
  const outcomes = history.iterations.flatMap(({ outcome }) => outcome ?? []);
  const reviewStatus = computeReviewStatus(latestReview, history, latestReview.policy);
  // A passing review of an earlier head or base must not be reported as a pass of the current one.
  const isOutdated = latestReview.head !== pull.head || latestReview.baseRef !== pull.baseRef;
  const reason = `The latest review is of ${latestReview.head.slice(0, 7)}, and the pull request's head or base has changed since.`;
  const outdatedFailure = { part: 0, role: "review", reason, retryAt: null, passing: true };
  const decision = pull.decision ?? reviewStatus.decision;
  const override = isOutdated ? null : findDecidingOverride(latestReview, history.acts, decision);
  return {
    ...latestReview.outcome,
    ...(override && {
      override: {
        actor: override.actor,
        reason: override.reason ?? "",
        replaced: getReplacedDecision(override, reviewStatus.computedDecision),
      },
    }),
    title: pull.title ?? `#${pull.number}`,
    verdict: isOutdated ? "INCOMPLETE" : (pull.verdict ?? reviewStatus.verdict),
    decision: isOutdated && decision === "APPROVE" ? "COMMENT" : decision,
    failures: [...latestReview.outcome.failures, ...(isOutdated ? [outdatedFailure] : [])],
    scope: latestReview.outcome.scope ?? EMPTY_SCOPE,
    findings: history.findings.map(toReportedFinding),
    walkthrough: collectWalkthroughs(history.iterations).flat(),
    handoffs: outcomes.flatMap(({ handoffs }) => handoffs),
    positives: [...new Set(outcomes.flatMap(({ positives }) => positives))],
    spending,
  };
}

function toReportedFinding(finding: TrackedFinding): ReportedFinding {
  const { original, status, events } = finding;
  const eventRemarks = events.map(
    ({ kind, actor, text }) =>
      `Later ${kind}, by ${formatCodeSpan(actor)}${text ? `: ${sanitizeInlineMarkdown(text)}` : "."}`,
  );
  return {
    ...original,
    ...toFindingContent(finding),
    disposition: status === "open" ? "kept" : status,
    remarks: [...original.remarks, ...eventRemarks],
  };
}
