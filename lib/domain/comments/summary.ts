import { listUnreadFiles } from "#/lib/domain/desired-state/unread-files.ts";
import { describeConversion } from "#/lib/domain/diff/conversion.ts";
import { sortBySeverity } from "#/lib/domain/findings/severity.ts";
import {
  formatBulletList,
  formatCodeSpan,
  formatCollapsible,
  formatCountWithNoun,
  formatSection,
  joinBlocks,
  sanitizeInlineMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import {
  type FindingContent,
  listAttributionLines,
  listNextSteps,
  renderFollowUpNote,
} from "#/lib/domain/report/finding-text.ts";
import { describeGuidanceCounts, listGuidanceLines } from "#/lib/domain/report/guidance-text.ts";
import type { ReviewScope, ScopedFile } from "#/lib/domain/report/report.ts";
import {
  type CommandOptions,
  type LinkedFinding,
  listCommandHints,
  renderCollapsedPrompt,
  renderFindingHeadline,
  renderFindingList,
  renderHeadlineWithLocation,
} from "./finding.ts";
import { renderWalkthrough } from "./walkthrough.ts";

/** `status`, `sections`, `footerItems`, `note` and `resolution` are Markdown. All other text is sanitized here. */
export type SummaryContent = {
  /** Starts with the result of `renderHeadline`. */
  status: string;
  notices: string[];
  /** The open findings that are posted in a review. */
  findings: LinkedFinding[];
  /** The open findings that appear only in the summary. */
  optionalFindings: (FindingContent & { note?: string | null })[];
  closedFindings?: (LinkedFinding & { resolution: string })[];
  followUpNotes: Pick<FindingContent, "location" | "claim">[];
  /** Additional sections, rendered expanded after the open findings. */
  sections?: (string | null)[];
  /** The walkthrough texts of each review, oldest first. */
  walkthroughs: string[][];
  positives: string[]; // The panel's remarks on what the change does well.
  scope: Pick<ReviewScope, "files" | "guidance">;
  commands: CommandOptions;
  footerItems: (string | false)[];
};

const MAX_POSITIVE_REMARKS = 4;

/** Renders `content` with only `status`, `notices`, `findings` and `sections` expanded. The rest is collapsed. */
export function renderSummary(content: SummaryContent): string {
  const { findings, optionalFindings, closedFindings = [], followUpNotes, scope } = content;
  const openFindings = sortBySeverity<FindingContent>([...findings, ...optionalFindings]);
  const positiveRemarks = [...new Set(content.positives)].slice(0, MAX_POSITIVE_REMARKS);
  const commandHints = openFindings[0] ? listCommandHints(content.commands, openFindings[0].number) : [];
  return joinBlocks([
    content.status,
    ...content.notices.map((notice) => `⚠️ ${sanitizeInlineMarkdown(notice)}`),
    renderFindingList(findings),
    ...(content.sections ?? []),
    renderCollapsibleList(
      "optional improvement",
      sortBySeverity(optionalFindings).map(renderOptionalFinding),
    ),
    renderCollapsibleList(
      "settled finding",
      closedFindings.map((finding) => `${renderFindingHeadline(finding)}: ${finding.resolution}`),
    ),
    renderCollapsibleList("follow-up note", followUpNotes.map(renderFollowUpNote)),
    renderWalkthrough(content.walkthroughs, scope.files),
    openFindings.length > 0 &&
      formatCollapsible(
        "Next steps",
        joinBlocks([
          formatBulletList(listNextSteps(openFindings)),
          formatSection("Users with write access can comment:", formatBulletList(commandHints)),
        ]),
      ),
    formatCollapsible("Done well", formatBulletList(positiveRemarks.map(sanitizeInlineMarkdown))),
    renderCollapsibleList("file", listUnreadFiles(scope.files), " not read"),
    renderCollapsibleList("file", listConversions(scope.files), " converted for review"),
    formatCollapsible(
      describeGuidanceCounts(scope.guidance),
      formatBulletList(listGuidanceLines(scope.guidance)),
    ),
    renderCollapsedPrompt(openFindings),
    renderFooter(content.footerItems),
  ]);
}

export function renderFooter(footerItems: SummaryContent["footerItems"]): string {
  return `<sub>${["Tribunal", ...footerItems].filter(Boolean).join(" · ")}</sub>`;
}

/** Returns the footer item that states how many of `files` a complete review read. */
export function describeReadFiles(files: ScopedFile[]): string {
  const readFileCount = files.length - listUnreadFiles(files).length;
  const isReadInFull = readFileCount > 0 && listConversions(files).length === 0;
  return `read ${readFileCount} of ${formatCountWithNoun(files.length, "changed file")}${isReadInFull ? ", in full" : ""}`;
}

function renderCollapsibleList(noun: string, lines: string[], suffix = ""): string {
  return formatCollapsible(formatCountWithNoun(lines.length, noun) + suffix, formatBulletList(lines));
}

function listConversions(files: ScopedFile[]): string[] {
  return files.flatMap(({ path, conversion }) =>
    conversion ? `${formatCodeSpan(path)}: ${describeConversion(conversion)}` : [],
  );
}

function renderOptionalFinding(finding: SummaryContent["optionalFindings"][number]): string {
  return [
    renderHeadlineWithLocation(finding),
    sanitizeInlineMarkdown(`${finding.claim} ${finding.fix}`),
    ...listAttributionLines(finding),
    ...(finding.note ? [finding.note] : []),
  ].join("\n  ");
}
