import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { describeUnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import {
  describeLocation,
  formatFindingId,
  type GuidelineReference,
  getCustomReviewerName,
} from "#/lib/domain/findings/finding.ts";
import {
  countBySeverity,
  SEVERITIES,
  type Severity,
  sortBySeverity,
} from "#/lib/domain/findings/severity.ts";
import { formatCountWithNoun, joinBlocks, replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import type { PromptFinding } from "#/lib/domain/report/agent-prompt.ts";
import { describeFailures, describeGuidelineReference } from "#/lib/domain/report/finding-text.ts";
import { describeGuidanceCounts } from "#/lib/domain/report/guidance-text.ts";
import type { ReviewReport } from "#/lib/domain/report/report.ts";
import { groupGuidance } from "#/lib/domain/rules/guidance.ts";

type AnsiFormat = "red" | "yellow" | "cyan" | "green" | "bold" | "dim";

/** Adds colour, or returns `text` unchanged if the output does not support colour. */
export type ApplyStyle = (format: AnsiFormat | AnsiFormat[], text: string) => string;

export type TerminalFinding = PromptFinding & {
  basis?: GuidelineReference | null;
  /** The roles that raised the finding. */
  reviewers?: string[];
  /** The lines of the finding's file, if they can be read. */
  fileLines?: string[] | null;
  footer?: string | null;
};

const COLOR_BY_SEVERITY: Record<Severity, AnsiFormat> = { P0: "red", P1: "yellow", P2: "cyan" };
const MAX_FRAME_LINES = 4;
const MAX_CODE_CHARACTERS = 160;
const MAX_UNREAD_FILES = 5;

/** Renders `report` for a terminal. `findings` are its findings with the disposition `kept`. */
export function renderTerminalReport(
  report: ReviewReport,
  findings: TerminalFinding[],
  applyStyle: ApplyStyle,
): string {
  const unreadFiles = report.scope.files.flatMap(({ path, reason }) =>
    reason ? `${path} (${describeUnreadReason(reason)})` : [],
  );
  const hiddenFileCount = unreadFiles.length - MAX_UNREAD_FILES;
  const { applied: appliedGuidance, omitted: omittedGuidance } = groupGuidance(report.scope.guidance ?? []);
  const notes = [
    ...describeFailures(report.failures, (reason) => reason),
    ...report.notices,
    ...(appliedGuidance.length + omittedGuidance.length > 0
      ? [`${describeGuidanceCounts(report.scope.guidance)}. "tribunal context" lists them.`]
      : []),
    ...(unreadFiles.length > 0
      ? [
          `Not read: ${unreadFiles.slice(0, MAX_UNREAD_FILES).join(", ")}${hiddenFileCount > 0 ? `, and ${hiddenFileCount} more` : ""}.`,
        ]
      : []),
  ];
  const resultSuffix = ` in ${report.title} · $${report.spending.dollars.toFixed(2)}`;
  const resultLine =
    renderResult(report, findings, applyStyle) + applyStyle("dim", replaceControlCharacters(resultSuffix));
  return `${joinBlocks([renderTerminalFindings(findings, applyStyle), [...notes.map(replaceControlCharacters), resultLine].join("\n")])}\n`;
}

/**
 * Renders `findings` by descending severity. Long lines are not hard-wrapped, so that a path or a URL can be copied
 * whole.
 */
export function renderTerminalFindings(findings: TerminalFinding[], applyStyle: ApplyStyle): string {
  const formatText = (text: string): string => replaceControlCharacters(text).trim().replaceAll("\n", "\n  ");
  return joinBlocks(
    sortBySeverity(findings).map(
      ({ number, severity, title, location, claim, fix, fileLines, footer, ...finding }) =>
        [
          `${applyStyle(["bold", COLOR_BY_SEVERITY[severity]], severity)} ${applyStyle("bold", formatText(title))} ${applyStyle("dim", formatFindingId(number))}`,
          applyStyle("cyan", formatText(describeLocation(location))),
          ...renderCodeFrame(fileLines ?? [], location, applyStyle),
          formatText(claim),
          ...(fix ? [`${applyStyle("green", "Fix:")} ${formatText(fix)}`] : []),
          ...[...listAttributions(finding), ...(footer ? [footer] : [])].map((line) =>
            applyStyle("dim", formatText(line)),
          ),
        ].join("\n  "),
    ),
  );
}

function listAttributions({ basis, reviewers = [] }: Pick<TerminalFinding, "basis" | "reviewers">): string[] {
  const customReviewerNames = new Set(reviewers.flatMap((reviewer) => getCustomReviewerName(reviewer) ?? []));
  return [
    ...(basis ? [`Rests on: ${describeGuidelineReference(basis)}`] : []),
    ...(customReviewerNames.size > 0 ? [`Custom reviewer: ${[...customReviewerNames].join(", ")}`] : []),
  ];
}

export function describeFindingCounts(findings: { severity: Severity }[]): string {
  const countsBySeverity = countBySeverity(findings);
  const severityCountTexts = SEVERITIES.filter((severity) => countsBySeverity[severity] > 0).map(
    (severity) => `${countsBySeverity[severity]} ${severity}`,
  );
  return findings.length === 0
    ? "No findings"
    : `${formatCountWithNoun(findings.length, "finding")} (${severityCountTexts.join(", ")})`;
}

function renderResult(
  { verdict, scope }: ReviewReport,
  findings: TerminalFinding[],
  applyStyle: ApplyStyle,
): string {
  const countsText = describeFindingCounts(findings);
  if (verdict === "INCOMPLETE") return applyStyle(["bold", "yellow"], `Incomplete. ${countsText} so far`);
  if (scope.files.every(({ read }) => !read) && findings.length === 0)
    return applyStyle("bold", "Nothing was reviewed");
  return applyStyle(["bold", verdict === "PASS" ? "green" : "red"], countsText);
}

/** Renders the first lines of the range `start` to `end` of `fileLines`, with one line of context on each side. */
function renderCodeFrame(
  fileLines: string[],
  { start, end }: CodeLocation,
  applyStyle: ApplyStyle,
): string[] {
  if (start === 0) return [];
  const firstLineNumber = Math.max(start - 1, 1);
  const lastLineNumber = Math.min(end + 1, start + MAX_FRAME_LINES - 1);
  return fileLines.slice(firstLineNumber - 1, lastLineNumber).map((text, index) => {
    const number = firstLineNumber + index;
    const code = replaceControlCharacters(text.trimEnd().slice(0, MAX_CODE_CHARACTERS)).replaceAll("\n", " ");
    const line = `${String(number).padStart(String(lastLineNumber).length)} | ${code}`.trimEnd();
    return number >= start && number <= end
      ? `${applyStyle("red", ">")} ${line}`
      : applyStyle("dim", `  ${line}`);
  });
}
