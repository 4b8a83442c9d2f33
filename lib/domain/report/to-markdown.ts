import { describeConversion } from "#/lib/domain/diff/conversion.ts";
import { describeUnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import { isNotReviewed } from "#/lib/domain/findings/decision.ts";
import {
  COMBINED_REVIEWER,
  describeLocation,
  formatFindingId,
  getCustomReviewerName,
  listKeptFindings,
  type PanelReviewer,
} from "#/lib/domain/findings/finding.ts";
import { formatLessonId } from "#/lib/domain/findings/lesson.ts";
import { countBySeverity, SEVERITIES, type Severity } from "#/lib/domain/findings/severity.ts";
import {
  formatBulletList,
  formatCodeSpan,
  formatCountWithNoun,
  formatSection,
  joinBlocks,
  sanitizeInlineMarkdown,
  sanitizeMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import {
  describeFailures,
  listNextSteps,
  renderFindingExplanation,
  renderFollowUpNote,
  renderSuggestedCode,
} from "./finding-text.ts";
import { listGuidanceLines } from "./guidance-text.ts";
import type { ReportedFinding, ReportOverride, ReviewReport, ReviewScope } from "./report.ts";

const BADGE_BY_SEVERITY: Record<Severity, string> = { P0: "🔴", P1: "🟡", P2: "🟢" };
const NAME_BY_SEVERITY: Record<Severity, string> = { P0: "critical", P1: "important", P2: "nice-to-have" };

/** Renders `report` with the findings and next steps first, followed by the rulings and the scope. */
export function toMarkdown(report: ReviewReport): string {
  const { verdict, decision, findings, spending } = report;
  const keptFindings = listKeptFindings(findings);
  const followUpNotes = findings.filter(({ disposition }) => disposition === "noted");
  const isUnread = isNotReviewed(report) && report.scope.files.every(({ read }) => !read);
  const countsText =
    formatSeverityCounts(keptFindings) || (verdict === "PASS" ? "no findings" : "no finding confirmed");
  return `${joinBlocks([
    `# Review: ${sanitizeInlineMarkdown(report.title)}`,
    isUnread
      ? `**Not reviewed** · ${formatSeverityCounts(keptFindings) || "no file could be read"}`
      : `**${verdict}**${verdict === "INCOMPLETE" ? "" : ` (${decision})`} · ${countsText}`,
    report.override && formatOverride(report.override, decision),
    formatSection("## Why the review is incomplete", formatBulletList(describeFailures(report.failures))),
    ...report.notices.map((notice) => `> ${sanitizeInlineMarkdown(notice)}`),
    ...report.walkthrough.map(sanitizeMarkdown),
    formatSection("## Findings", joinBlocks(keptFindings.map(renderFinding))),
    formatSection("## Follow-up notes", formatBulletList(followUpNotes.map(renderFollowUpNote))),
    formatSection("## Done well", formatBulletList(report.positives.map(sanitizeInlineMarkdown))),
    formatSection("## Next steps", formatBulletList(listNextSteps(keptFindings))),
    formatSection(
      "## Reviewers",
      formatBulletList([
        ...report.reviewers.map((reviewer) => renderReviewer(report, reviewer)),
        ...(report.skipped ?? []).map(({ reviewer, reason }) => `${reviewer}: skipped. ${reason}`),
      ]),
    ),
    formatSection("## Rulings", formatBulletList(findings.map(renderRuling))),
    formatSection(
      "## Handoff notes",
      formatBulletList(
        report.handoffs.map(
          ({ from, note, reason }) =>
            `${from}: ${sanitizeInlineMarkdown(note)}\n  - Critic: ${sanitizeInlineMarkdown(reason)}`,
        ),
      ),
    ),
    formatSection("## Scope", formatBulletList(renderScope(report.scope))),
    `${formatCountWithNoun(spending.calls, "model call")}, ${spending.inputTokens} tokens in (${spending.cachedTokens} cached), ` +
      `${spending.outputTokens} out, $${spending.dollars.toFixed(2)}.`,
  ])}\n`;
}

function formatSeverityCounts(findings: ReportedFinding[]): string {
  const countsBySeverity = countBySeverity(findings);
  return SEVERITIES.filter((severity) => countsBySeverity[severity] > 0)
    .map(
      (severity) =>
        `${BADGE_BY_SEVERITY[severity]} ${countsBySeverity[severity]} ${NAME_BY_SEVERITY[severity]}`,
    )
    .join(" · ");
}

function formatOverride(
  { actor, reason, replaced }: ReportOverride,
  decision: ReviewReport["decision"],
): string {
  return `**Overridden** to ${decision} by ${formatCodeSpan(actor)}, in place of ${replaced}: ${sanitizeInlineMarkdown(reason)}`;
}

function renderFinding(finding: ReportedFinding): string {
  const locationLine = `${formatCodeSpan(describeLocation(finding.location))} · ${finding.severity} · ${finding.category}`;
  return joinBlocks([
    `### ${BADGE_BY_SEVERITY[finding.severity]} **${formatFindingId(finding.number)}** ${sanitizeInlineMarkdown(finding.title)}`,
    locationLine,
    renderFindingExplanation(finding),
    renderSuggestedCode(finding),
  ]);
}

function renderReviewer({ findings, failures }: ReviewReport, reviewer: PanelReviewer): string {
  const raisedFindings = findings.filter(({ sources }) =>
    sources.some(({ raisedBy }) => raisedBy === reviewer),
  );
  const resultTexts = [
    ...raisedFindings.map(({ number }) => formatFindingId(number)),
    ...(failures.some(
      ({ role }) => role === reviewer || (role === COMBINED_REVIEWER && !getCustomReviewerName(reviewer)),
    )
      ? ["did not finish"]
      : []),
  ];
  return `${reviewer}: ${resultTexts.join(", ") || "nothing found"}`;
}

function renderRuling(finding: ReportedFinding): string {
  const { number, title, location, sources, critique, ruling, remarks } = finding;
  const sourceLabels = [...new Set(sources.map(({ raisedBy, severity }) => `${raisedBy}, ${severity}`))].join(
    "; ",
  );
  const citationsText = ruling?.citations
    .map(({ path, line }) => formatCodeSpan(`${path}:${line}`))
    .join(", ");
  const detailLines = [
    finding.disposition !== "kept" &&
      `Claim: ${formatCodeSpan(describeLocation(location))}: ${sanitizeInlineMarkdown(finding.claim)}`,
    critique && `Critic, ${critique.opinion}: ${sanitizeInlineMarkdown(critique.reason)}`,
    ruling &&
      `Judge, ${ruling.outcome}: ${sanitizeInlineMarkdown(ruling.reason)}${citationsText ? ` (${citationsText})` : ""}`,
    ...remarks,
  ].filter(Boolean);
  return [
    `**${formatFindingId(number)}** ${sanitizeInlineMarkdown(title)} (${sourceLabels}) → **${describeOutcome(finding)}**`,
    ...detailLines,
  ].join("\n  - ");
}

function describeOutcome({ disposition, severity, mergedInto }: ReportedFinding): string {
  if (mergedInto !== null) return `merged into ${formatFindingId(mergedInto)}`;
  if (disposition === "kept") return `kept as ${severity}`;
  if (disposition === "noted") return "follow-up note";
  return disposition === "unruled" ? "not ruled on" : disposition;
}

function renderScope({
  files,
  hunks,
  spec,
  tasks,
  task,
  guidelines,
  skills,
  lessons = [],
  guidance,
}: ReviewScope): string[] {
  const readFiles = files.filter((file) => file.read);
  const renderPathList = (label: string, paths: (string | null)[]): string[] => {
    const nonNullPaths = paths.filter((path) => path !== null);
    return nonNullPaths.length > 0 ? [`${label}: ${nonNullPaths.map(formatCodeSpan).join(", ")}`] : [];
  };
  return [
    ...renderPathList(
      `${formatCountWithNoun(hunks, "hunk")} in ${formatCountWithNoun(readFiles.length, "file")}`,
      readFiles.map(({ path }) => path),
    ),
    ...files.flatMap(({ path, reason }) =>
      reason ? `Not read: ${formatCodeSpan(path)} (${describeUnreadReason(reason)})` : [],
    ),
    ...files.flatMap(({ path, conversion }) =>
      conversion ? `Converted: ${formatCodeSpan(path)} (${describeConversion(conversion)})` : [],
    ),
    ...renderPathList("Spec", [spec]),
    ...renderPathList("Tasks", [tasks]),
    ...(task ? [`Current task: ${sanitizeInlineMarkdown(task)}`] : []),
    ...(guidance
      ? listGuidanceLines(guidance)
      : [
          ...renderPathList("Guidelines", guidelines),
          ...renderPathList("Skills", skills),
          ...renderPathList(
            "Lessons",
            lessons.map(({ id }) => formatLessonId(id)),
          ),
        ]),
  ];
}
