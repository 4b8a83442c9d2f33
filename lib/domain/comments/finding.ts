import { describeLocation, formatFindingId } from "#/lib/domain/findings/finding.ts";
import { type Severity, sortBySeverity } from "#/lib/domain/findings/severity.ts";
import {
  formatBulletList,
  formatCodeBlock,
  formatCodeSpan,
  formatCollapsible,
  joinBlocks,
  sanitizeInlineMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import { renderAgentPrompt } from "#/lib/domain/report/agent-prompt.ts";
import {
  type FindingContent,
  renderFindingExplanation,
  renderSuggestedCode,
} from "#/lib/domain/report/finding-text.ts";

/** `url` is the URL of the finding's review thread, if it has one. */
export type LinkedFinding = FindingContent & { url?: string };

/** The options for a finding's command hints. Null where no App receives commands, as in GitHub Actions. */
export type CommandOptions = { appSlug: string; canFix: boolean } | null;

export const LABEL_BY_SEVERITY: Record<Severity, string> = { P0: "🔴 P0", P1: "🟠 P1", P2: "🔵 P2" };

/** Reserves most of GitHub's 65,536-character limit for the rest of the comment. */
const MAX_PROMPT_CHARACTERS = 20_000;
/**
 * Matches a `suggestion` fence. The prompt relabels it as `text`, because tools find suggestions in a comment without
 * parsing its outer code blocks.
 */
const SUGGESTION_FENCE_PATTERN = /(```|~~~)[ \t]*suggestion/gi;

export function renderFindingHeadline({ severity, number, title, url }: LinkedFinding): string {
  const id = `**${formatFindingId(number)}**`;
  return `${LABEL_BY_SEVERITY[severity]} · ${url ? `[${id}](${url})` : id} ${sanitizeInlineMarkdown(title)}`;
}

export function renderHeadlineWithLocation(finding: LinkedFinding): string {
  return `${renderFindingHeadline(finding)} · ${formatCodeSpan(describeLocation(finding.location))}`;
}

/** Renders one line for each of `findings`, sorted by descending severity. */
export function renderFindingList(findings: LinkedFinding[]): string {
  return formatBulletList(sortBySeverity(findings).map(renderHeadlineWithLocation));
}

/** Renders `finding` as the body of an inline comment. `note` is Markdown. `parseInlineFinding` is the inverse. */
export function renderFindingComment(
  finding: FindingContent,
  {
    isCommittable,
    commands,
    note,
  }: { isCommittable: boolean; commands: CommandOptions; note?: string | null },
): string {
  const footerItems = [finding.category.replaceAll("_", " "), ...listCommandHints(commands)];
  return joinBlocks([
    renderFindingHeadline(finding),
    renderFindingExplanation(finding),
    isCommittable && finding.suggestion !== null
      ? formatCodeBlock(finding.suggestion, "suggestion")
      : renderSuggestedCode(finding),
    note,
    renderCollapsedPrompt([finding]),
    `<sub>${footerItems.join(" · ")}</sub>`,
  ]);
}

/**
 * Renders `finding`, which has no inline comment, as a section of the review body. `parseBodyFindings` is the inverse.
 */
export function renderBodyFinding(finding: FindingContent, note?: string | null): string {
  return joinBlocks([
    "---",
    renderHeadlineWithLocation(finding),
    renderFindingExplanation(finding),
    renderSuggestedCode(finding),
    note,
  ]);
}

/** If `findingNumber` is omitted, the commands have no finding id, for use in the finding's thread. */
export function listCommandHints(commands: CommandOptions, findingNumber?: number): string[] {
  if (!commands) return [];
  const formatCommand = (name: string, ...suffix: string[]): string =>
    formatCodeSpan(
      [
        `@${commands.appSlug}`,
        name,
        ...(findingNumber ? [formatFindingId(findingNumber)] : []),
        ...suffix,
      ].join(" "),
    );
  return [
    `To dismiss: ${formatCommand("dismiss", "REASON")}`,
    ...(commands.canFix ? [`To request a fix: ${formatCommand("fix")}`] : []),
  ];
}

/**
 * Renders the most severe of `findings` that fit in `MAX_PROMPT_CHARACTERS` as a code block, which has a copy button on
 * GitHub.
 */
export function renderCollapsedPrompt(findings: FindingContent[]): string {
  const includedFindings: FindingContent[] = [];
  for (const finding of sortBySeverity(findings)) {
    if (renderAgentPrompt([...includedFindings, finding]).length > MAX_PROMPT_CHARACTERS) break;
    includedFindings.push(finding);
  }
  if (includedFindings.length === 0) return "";
  const countSuffix =
    includedFindings.length < findings.length
      ? ` (${includedFindings.length} of ${findings.length} findings)`
      : "";
  return formatCollapsible(
    `Prompt for a coding agent${countSuffix}`,
    formatCodeBlock(renderAgentPrompt(includedFindings).replace(SUGGESTION_FENCE_PATTERN, "$1text"), "text"),
  );
}
