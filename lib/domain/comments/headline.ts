import type { Decision } from "#/lib/domain/findings/decision.ts";
import { countBySeverity, type Severity } from "#/lib/domain/findings/severity.ts";
import { formatCodeSpan, formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";

export type HeadlineContent = {
  head: string;
  decision: Decision;
  /** `unread` means that no changed file could be read. `overridden` means that a user set `decision`. */
  status: "complete" | "incomplete" | "unread" | "overridden";
  /** The open findings that may be published. */
  findings: { severity: Severity }[];
  /** The number of open findings that are held or were rejected. Their severities are not disclosed. */
  withheldCount?: number;
};

const TEXT_BY_DECISION: Record<Decision, string> = {
  REQUEST_CHANGES: "changes requested",
  COMMENT: "does not block",
  APPROVE: "approved",
};

/**
 * Formats the counts of `findings` by severity, such as "1 blocking issue, 2 to fix, 1 optional". Returns an empty
 * string if all counts are 0.
 */
export function formatIssueCounts(findings: HeadlineContent["findings"], withheldCount = 0): string {
  const { P0, P1, P2 } = countBySeverity(findings);
  return [
    P0 > 0 && formatCountWithNoun(P0, "blocking issue"),
    P1 > 0 && `${P0 > 0 ? P1 : formatCountWithNoun(P1, "issue")} to fix`,
    P2 > 0 && (P0 + P1 > 0 ? `${P2} optional` : formatCountWithNoun(P2, "optional improvement")),
    withheldCount > 0 && `${formatCountWithNoun(withheldCount, "finding")} not posted`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Renders the first line of a review, a summary and a check. `parseReviewedSha` reads `head` from that line. */
export function renderHeadline({ head, decision, status, findings, withheldCount }: HeadlineContent): string {
  const countsText = formatIssueCounts(findings, withheldCount);
  const formatLine = (resultText: string, ...detailTexts: (string | false)[]): string =>
    [`**${resultText}** at ${formatCodeSpan(head.slice(0, 7))}`, ...detailTexts].filter(Boolean).join(" · ");
  switch (status) {
    case "incomplete":
      return formatLine(
        "Review incomplete",
        countsText || "not a pass",
        decision === "REQUEST_CHANGES" && TEXT_BY_DECISION[decision],
      );
    case "unread":
      return formatLine("Not reviewed", countsText || "no file could be read");
    case "overridden":
      return formatLine(countsText || "No open issues", TEXT_BY_DECISION[decision]);
    case "complete":
      if (!countsText) return formatLine("No open issues");
      if (decision === "REQUEST_CHANGES") return formatLine(countsText, TEXT_BY_DECISION[decision]);
      // APPROVE is not always posted as an approval. With `fail-on: never`, COMMENT can have a blocking issue.
      return formatLine(countsText, countBySeverity(findings).P0 === 0 && TEXT_BY_DECISION.COMMENT);
  }
}
