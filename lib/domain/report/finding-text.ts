import { posix } from "node:path";
import {
  type CandidateFinding,
  describeLocation,
  formatFindingId,
  type GuidelineReference,
  getCustomReviewerName,
} from "#/lib/domain/findings/finding.ts";
import { formatLessonId } from "#/lib/domain/findings/lesson.ts";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import { SEVERITIES, sortBySeverity } from "#/lib/domain/findings/severity.ts";
import {
  formatCodeBlock,
  formatCodeSpan,
  joinBlocks,
  sanitizeEditedMarkdown,
  sanitizeInlineMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import { describeRemainingReview, findRemainingReviewEstimate } from "./remaining-review-estimate.ts";
import type { StageFailure } from "./report.ts";

export type FindingContent = Omit<CandidateFinding, "sources"> &
  Partial<Pick<CandidateFinding, "sources">> & {
    /** The links that a writer added in an edit. No other link in `claim` or `fix` is active. */
    writerLinks?: string[];
  };

/** Renders the claim, evidence, assumptions and fix of `finding`. */
export function renderFindingExplanation(finding: FindingContent): string {
  const { claim, evidence, assumptions, fix, writerLinks = [] } = finding;
  const sanitizeField = (text: string): string => sanitizeEditedMarkdown(text, writerLinks);
  const renderLabelledField = (label: string, text: string): string => {
    const body = sanitizeField(text);
    return body && `**${label}:**${body.startsWith("```") ? "\n\n" : " "}${body}`;
  };
  return joinBlocks([
    sanitizeField(claim),
    renderLabelledField("Why", evidence),
    renderLabelledField("Assuming", assumptions),
    renderLabelledField("Fix", fix),
    ...listAttributionLines(finding),
  ]);
}

/** Returns Markdown lines for the rule in `basis` and the custom reviewers in `sources`, if any. */
export function listAttributionLines({ basis, sources = [] }: FindingContent): string[] {
  const customReviewerNames = [
    ...new Set(sources.flatMap(({ raisedBy }) => getCustomReviewerName(raisedBy) ?? [])),
  ];
  return [
    ...(basis ? [`**Rests on:** ${describeGuidelineReference(basis)}`] : []),
    ...(customReviewerNames.length > 0
      ? [`**Custom reviewer:** ${customReviewerNames.map(formatCodeSpan).join(", ")}`]
      : []),
  ];
}

export function describeGuidelineReference(reference: GuidelineReference): string {
  if (reference.kind === "rule") return `rule ${formatCodeSpan(reference.id)}`;
  return reference.kind === "lesson"
    ? `lesson ${formatLessonId(reference.id)}, “${sanitizeInlineMarkdown(reference.text)}”`
    : formatCodeSpan(reference.path);
}

/** Renders `suggestion` as a plain code block, which cannot be committed from GitHub. */
export function renderSuggestedCode({ suggestion, location }: FindingContent): string | null {
  return suggestion
    ? formatCodeBlock(suggestion, posix.extname(location.path).match(/^\.(\w{1,8})$/)?.[1])
    : null;
}

export function renderFollowUpNote({ location, claim }: Pick<FindingContent, "location" | "claim">): string {
  return `${formatCodeSpan(describeLocation(location))}: ${sanitizeInlineMarkdown(claim)}`;
}

export function listNextSteps(openFindings: Pick<FindingContent, "number" | "severity">[]): string[] {
  const nextStepBySeverity = { P0: "Fix before merging", P1: "Fix, or say why not", P2: "If you like" };
  return SEVERITIES.flatMap((severity) => {
    const ids = sortBySeverity(openFindings.filter((finding) => finding.severity === severity)).map(
      ({ number }) => formatFindingId(number),
    );
    return ids.length > 0 ? [`${nextStepBySeverity[severity]}: ${ids.join(", ")}.`] : [];
  });
}

/**
 * Returns one line per distinct reason in `failures` with the affected roles, followed by any remaining review
 * estimate.
 */
export function describeFailures(failures: StageFailure[], formatReason = sanitizeInlineMarkdown): string[] {
  const causeLines = listFailureCauses(failures, formatReason).map(
    ({ text, roles }) => `${text} (${roles.map(formatRoleName).toSorted().join(", ")})`,
  );
  const remainingReviewEstimate = findRemainingReviewEstimate(failures);
  return remainingReviewEstimate
    ? [...causeLines, ...describeRemainingReview(remainingReviewEstimate)]
    : causeLines;
}

/**
 * Returns each distinct cause in `failures` with the roles that failed with it. By default, `text` is one line of
 * Markdown.
 */
export function listFailureCauses(
  failures: StageFailure[],
  formatReason = sanitizeInlineMarkdown,
): { text: string; roles: string[] }[] {
  return [...Map.groupBy(failures, normalizeFailureReason).values()].map((failuresWithCause) => ({
    text: formatReason(failuresWithCause.at(-1)?.reason ?? ""),
    roles: [...new Set(failuresWithCause.map(({ role }) => role))].toSorted(),
  }));
}

/**
 * Normalizes `reason` to a key that is equal for failures with one cause. The texts of one spending limit differ
 * between calls and parts, and `retryAt` distinguishes the monthly limit. Failures that release 0.1 stored have no
 * `isOverBudget`. A provider's error can include the id of its request.
 */
export function normalizeFailureReason({
  reason,
  isOverBudget,
  retryAt,
}: Pick<StageFailure, "reason" | "isOverBudget" | "retryAt">): string {
  return isOverBudget
    ? `over_budget:${retryAt}`
    : reason.replace(/\$[\d.]+|\breq_\w*|\brequest_id: [\w-]*/g, "");
}
