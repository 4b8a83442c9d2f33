import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";

/** Describes an act of type `kind` in plain text, as the phrase that follows the actor's name. */
export function describeAct({
  kind,
  findings,
  detail,
}: Pick<ActionRow, "kind" | "findings" | "detail">): string {
  const findingIds = findings.map(formatFindingId).join(", ");
  switch (kind) {
    case "review":
      return "asked for a review";
    case "full review":
      return "asked for a full review";
    case "rerun":
      return "re-ran the review";
    case "continue":
      return `allowed $${detail.maxUsd?.toFixed(2)} to continue the review`;
    case "pause":
      return "paused Tribunal";
    case "resume":
      return "resumed Tribunal";
    case "dismiss":
      return `dismissed ${findingIds}`;
    case "restore":
      return `restored ${findingIds}`;
    case "regrade":
      return `changed the severity of ${findingIds} from ${detail.replaced} to ${detail.severity}`;
    case "confirm":
      return "confirmed the review";
    case "override":
      return detail.decision
        ? `changed the decision from ${quoteDecision(detail.replaced)} to ${quoteDecision(detail.decision)}`
        : "withdrew the override";
    case "fix":
      return findingIds ? `asked for a fix of ${findingIds}` : "asked for a fix";
    case "remember":
      return "proposed a lesson";
    case "approve":
      return "approved the pull request";
    case "release":
      return `${detail.hold?.isEdited ? "edited and " : ""}${detail.hold?.of === "fixes" ? "pushed the fixes" : "posted the review"}`;
    case "reject":
      return `rejected the pending ${detail.hold?.of ?? "item"}`;
    case "inquiry":
      return "gave a command that changed nothing";
    case "refused":
      return "gave a command without the required permission";
  }
}

function quoteDecision(decision = ""): string {
  return `“${decision.toLowerCase().replace("_", " ")}”`;
}
