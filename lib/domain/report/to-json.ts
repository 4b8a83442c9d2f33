import { formatFindingId, listKeptFindings } from "#/lib/domain/findings/finding.ts";
import { listNextSteps } from "./finding-text.ts";
import { toPublicScope } from "./public-scope.ts";
import { findRemainingReviewEstimate } from "./remaining-review-estimate.ts";
import type { ReportedFinding, ReviewReport } from "./report.ts";

/**
 * Serializes `report`. The format is public, so each field is mapped explicitly and does not change with an internal
 * type.
 */
export function toJson(report: ReviewReport): string {
  const keptFindings = listKeptFindings(report.findings);
  const remainingReviewEstimate = findRemainingReviewEstimate(report.failures);
  const publicReport = {
    verdict: report.verdict,
    decision: report.decision,
    reviewed: report.scope.files.some(({ read }) => read),
    override: report.override ?? null,
    title: report.title,
    findings: keptFindings.map(toFindingJson),
    set_aside: report.findings.filter(({ disposition }) => disposition !== "kept").map(toFindingJson),
    failures: report.failures.map(({ part, role, reason }) => ({ part, role, reason })),
    shortfall: remainingReviewEstimate && {
      unread_paths: remainingReviewEstimate.unreadPaths,
      costliest_files: remainingReviewEstimate.costliestFiles.map(({ path, cost }) => ({
        path,
        usd: cost / 1e6,
      })),
      remaining_usd: remainingReviewEstimate.remainingCost / 1e6,
    },
    notices: report.notices,
    walkthrough: report.walkthrough.join("\n\n"),
    positives: report.positives,
    next_steps: listNextSteps(keptFindings),
    reviewers: report.reviewers,
    skipped_reviewers: report.skipped ?? [],
    handoff_notes: report.handoffs.map(({ from, note, held, reason }) => ({ from, note, held, reason })),
    scope: toPublicScope(report.scope),
    spending: {
      calls: report.spending.calls,
      input_tokens: report.spending.inputTokens,
      cached_tokens: report.spending.cachedTokens,
      output_tokens: report.spending.outputTokens,
      usd: report.spending.dollars,
    },
  };
  return `${JSON.stringify(publicReport, null, 2)}\n`;
}

export function toFindingJson({
  location,
  critique,
  ruling,
  ...finding
}: ReportedFinding): Record<string, unknown> {
  return {
    id: formatFindingId(finding.number),
    disposition: finding.disposition,
    merged_into: finding.mergedInto && formatFindingId(finding.mergedInto),
    severity: finding.severity,
    category: finding.category,
    path: location.path,
    side: location.side,
    line: location.start || null,
    end_line: location.end || null,
    title: finding.title,
    claim: finding.claim,
    evidence: finding.evidence,
    assumptions: finding.assumptions,
    fix: finding.fix,
    rests_on: finding.basis ?? null,
    suggestion: finding.suggestion,
    committable: finding.committable,
    sources: finding.sources.map(({ raisedBy, severity, confidence, title, claim }) => ({
      reviewer: raisedBy,
      severity,
      confidence,
      title,
      claim,
    })),
    critic: critique,
    ruling: ruling && {
      outcome: ruling.outcome,
      severity: ruling.severity,
      reason: ruling.reason,
      citations: ruling.citations,
      verified: ruling.verified,
    },
    remarks: finding.remarks,
  };
}
