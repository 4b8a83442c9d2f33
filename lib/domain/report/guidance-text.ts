import {
  formatCodeSpan,
  formatCountWithNoun,
  sanitizeInlineMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import {
  describeGuidanceReason,
  GUIDANCE_KIND_LABELS,
  type Guidance,
  groupGuidance,
} from "#/lib/domain/rules/guidance.ts";

/** The line limit per group (applied or omitted), which keeps the list within GitHub's comment size limit. */
const MAX_LINES_PER_GROUP = 40;

export function describeGuidanceCounts(guidance: Guidance[] = []): string {
  const { applied: appliedItems, omitted: omittedItems } = groupGuidance(guidance);
  const hasTickets = guidance.some(({ kind }) => kind === "ticket");
  return `${hasTickets ? "Rules, lessons and tickets" : "Rules and lessons"}: ${appliedItems.length} applied${omittedItems.length > 0 ? `, ${omittedItems.length} omitted` : ""}`;
}

/** Returns Markdown lines for `guidance`. Items for other paths are only counted. */
export function listGuidanceLines(guidance: Guidance[] = []): string[] {
  const { applied: appliedItems, omitted: omittedItems, unrelated: unrelatedItems } = groupGuidance(guidance);
  // Errors are sorted before `on_demand` items, which can exceed `MAX_LINES_PER_GROUP`.
  const sortedOmittedItems = omittedItems.toSorted(
    (a, b) => Number(a.reason === "on_demand") - Number(b.reason === "on_demand"),
  );
  return [
    ...renderGroup("Applied", appliedItems),
    ...renderGroup("Omitted", sortedOmittedItems),
    ...(unrelatedItems.length > 0
      ? [`Omitted: ${formatCountWithNoun(unrelatedItems.length, "item")} for other paths`]
      : []),
  ];
}

function renderGroup(label: string, guidanceItems: Guidance[]): string[] {
  const lines = guidanceItems.slice(0, MAX_LINES_PER_GROUP).map((guidanceItem) => {
    const reason = sanitizeInlineMarkdown(describeGuidanceReason(guidanceItem));
    return `${label}: ${GUIDANCE_KIND_LABELS[guidanceItem.kind].toLowerCase()} ${formatCodeSpan(guidanceItem.id)}${reason && `, ${reason}`}`;
  });
  return guidanceItems.length > MAX_LINES_PER_GROUP
    ? [...lines, `${label}: ${guidanceItems.length - MAX_LINES_PER_GROUP} more`]
    : lines;
}
