import {
  type CommandOptions,
  renderBodyFinding,
  renderFindingComment,
  renderFindingList,
} from "#/lib/domain/comments/finding.ts";
import { formatIssueCounts, type HeadlineContent, renderHeadline } from "#/lib/domain/comments/headline.ts";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import { isWithheld, omitWithheld } from "#/lib/domain/findings/hold.ts";
import type { FindingEvent } from "#/lib/domain/findings/revise.ts";
import {
  formatBulletList,
  formatCodeSpan,
  formatSection,
  joinBlocks,
  listAddedLinks,
  sanitizeInlineMarkdown,
  sanitizeInlineWriterMarkdown,
  sanitizeMarkdown,
  sanitizeWriterMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { hasNothingToRead, type ReviewStatus } from "#/lib/domain/pull/review-status.ts";
import type { FindingEventRow } from "#/lib/domain/records/finding.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { FindingContent } from "#/lib/domain/report/finding-text.ts";
import { canPush, isFixCommandEnabled } from "#/lib/domain/respond/ownership.ts";
import { describeUnreadFiles } from "./unread-files.ts";

const LABEL_BY_EVENT_KIND: Record<FindingEventRow["kind"], string> = {
  fixed: "✅ **Fixed.**",
  withdrawn: "↩️ **Withdrawn.**",
  deferred: "🕓 **Left for later.**",
  conceded: "🤝 **Conceded.**",
  dismissed: "**Dismissed**",
  regraded: "**Severity changed**",
  upheld: "**Still open.**",
  contested: "⚠️ **Still open, and needs attention.**",
  reopened: "**This is back.**",
  raised: "**This is graver than it seemed.**",
};

/** Applies `textEdits`. Drops the suggestion if a user edited `fix`, because it implements the original fix. */
export function toFindingContent({
  original,
  textEdits,
  severity,
  location,
}: Pick<TrackedFinding, "original" | "textEdits" | "severity" | "location">): FindingContent {
  const suggestion = (textEdits?.fix ?? original.fix) === original.fix ? original.suggestion : null;
  const content = { ...original, ...textEdits, suggestion, severity, location };
  if (!textEdits) return content;
  const { title, claim, evidence, assumptions, fix } = original;
  const modelText = [title, claim, evidence, assumptions, fix].join("\n");
  return { ...content, writerLinks: listAddedLinks(modelText, `${content.claim}\n${content.fix}`) };
}

export function getCommandOptions(pullState: PullState): CommandOptions {
  return { appSlug: pullState.appSlug, canFix: isFixCommandEnabled(pullState) && canPush(pullState) };
}

export function renderInlineComment(finding: TrackedFinding, commands: CommandOptions): string {
  return renderFindingComment(toFindingContent(finding), {
    isCommittable: finding.original.committable && !finding.progress.attempted && finding.events.length === 0,
    note: renderLastUserEvent(finding),
    commands,
  });
}

const SANITIZERS_BY_LAYOUT = {
  block: { model: sanitizeMarkdown, writer: sanitizeWriterMarkdown },
  inline: { model: sanitizeInlineMarkdown, writer: sanitizeInlineWriterMarkdown },
};

type EventLayout = keyof typeof SANITIZERS_BY_LAYOUT;

export function renderFindingEvent(event: FindingEvent, layout: EventLayout = "block"): string {
  const sanitizeText = SANITIZERS_BY_LAYOUT[layout][event.iterationId === null ? "writer" : "model"];
  return formatLabelledText(formatEventLabel(event), sanitizeText(event.text));
}

/**
 * Renders the last of `events` if a user caused it, for a finding that was restored or regraded before it was posted.
 */
export function renderLastUserEvent({ events }: TrackedFinding, layout?: EventLayout): string | null {
  const lastEvent = events.at(-1);
  return lastEvent?.iterationId === null ? renderFindingEvent(lastEvent, layout) : null;
}

function formatEventLabel({ kind, actor, iterationId, severity }: FindingEvent): string {
  if (iterationId !== null) return LABEL_BY_EVENT_KIND[kind];
  const actionLabel = kind === "reopened" ? "**Restored**" : LABEL_BY_EVENT_KIND[kind];
  return `${actionLabel}${severity ? ` to ${severity}` : ""} by ${formatCodeSpan(actor)}:`;
}

function formatLabelledText(label: string, body: string): string {
  if (!body) return label.replace(/:$/, ".");
  return `${label}${body.startsWith("```") ? "\n\n" : " "}${body}`;
}

/**
 * Formats the counts of `openFindings` by severity. Withheld findings are counted together, without their severities.
 */
export function formatFindingCounts(openFindings: TrackedFinding[]): string {
  return formatIssueCounts(omitWithheld(openFindings), openFindings.filter(isWithheld).length);
}

/** Renders the headline of `reviewStatus`, followed by the actor and reason of any override. */
export function renderDecisionLine(reviewStatus: ReviewStatus): string {
  const { verdict, decision, openFindings, iteration, override } = reviewStatus;
  return joinBlocks([
    renderHeadline({
      head: iteration.head,
      decision,
      status: getHeadlineStatus(reviewStatus),
      findings: omitWithheld(openFindings),
      withheldCount: openFindings.filter(isWithheld).length,
    }),
    override &&
      formatLabelledText(
        formatOverrideLabel(override, verdict),
        sanitizeWriterMarkdown(override.reason ?? ""),
      ),
  ]);
}

function getHeadlineStatus({
  verdict,
  decision,
  iteration,
  decidingOverride,
}: ReviewStatus): HeadlineContent["status"] {
  if (decidingOverride) return "overridden";
  if (verdict === "INCOMPLETE") return "incomplete";
  return decision === "COMMENT" && hasNothingToRead(iteration) ? "unread" : "complete";
}

function formatOverrideLabel({ actor, detail }: ActionRow, verdict: ReviewStatus["verdict"]): string {
  if (!detail.decision) return `**Override withdrawn** by ${formatCodeSpan(actor)}:`;
  const replacedResult = verdict === "INCOMPLETE" ? "an incomplete review" : detail.replaced;
  return `**Overridden** by ${formatCodeSpan(actor)}, in place of ${replacedResult}:`;
}

export type ReviewContent = {
  reviewStatus: ReviewStatus;
  /** If false, the review contains only replies and does not repeat the previous decision. */
  shouldStateDecision: boolean;
  downgradeReason: string | null;
  /** The action that released the review from a hold. */
  release: ActionRow | null;
  /** New findings that have no inline comment. */
  bodyFindings: TrackedFinding[];
  /** Status changes of earlier findings. If `hasThread` is true, the full text is posted in the thread. */
  findingUpdates: { finding: TrackedFinding; event: FindingEventRow; hasThread: boolean }[];
};

export function renderReviewBody({
  reviewStatus,
  shouldStateDecision,
  downgradeReason,
  release,
  bodyFindings,
  findingUpdates,
}: ReviewContent): string {
  const openP1Findings = reviewStatus.isApprovedAtLimit
    ? omitWithheld(reviewStatus.openFindings).filter(({ severity }) => severity === "P1")
    : [];
  const updateLines = findingUpdates
    .filter(({ hasThread }) => shouldStateDecision || !hasThread)
    .map(({ finding, event, hasThread }) => {
      const text = renderFindingEvent(
        hasThread ? { ...event, text: event.iterationId === null ? event.text : "" } : event,
        "inline",
      );
      return `${formatFindingId(finding.number)} ${sanitizeInlineMarkdown(toFindingContent(finding).title)} · ${text}`;
    });
  if (!shouldStateDecision) return formatBulletList(updateLines);
  return joinBlocks([
    renderDecisionLine(reviewStatus),
    downgradeReason && `Posted as a comment, because ${downgradeReason}.`,
    release && renderReleaseNote(release),
    reviewStatus.verdict === "INCOMPLETE" &&
      "The review did not finish, so there may be more findings. The summary says why.",
    reviewStatus.decision !== "REQUEST_CHANGES" && describeUnreadFiles(reviewStatus.iteration),
    formatBulletList(updateLines),
    formatSection(
      "These are still open. Each was answered or edited, so they no longer block the approval:",
      renderFindingList(openP1Findings.map(toFindingContent)),
    ),
    ...bodyFindings.map((finding) =>
      renderBodyFinding(toFindingContent(finding), renderLastUserEvent(finding)),
    ),
  ]);
}

function renderReleaseNote({ actor, reason, detail }: ActionRow): string {
  const label = `**${detail.hold?.isEdited ? "Edited and released" : "Released"}** by ${formatCodeSpan(actor)}`;
  return reason ? formatLabelledText(`${label}:`, sanitizeWriterMarkdown(reason)) : `${label}.`;
}
