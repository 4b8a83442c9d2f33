import {
  formatCodeBlock,
  formatCodeSpan,
  formatCountWithNoun,
  joinBlocks,
  sanitizeInlineMarkdown,
  sanitizeInlineWriterMarkdown,
  sanitizeMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import { isSilent } from "./action.ts";
import type { PushStatus, RespondResult } from "./responses.ts";

type RespondResultItem = RespondResult["itemResults"][number];

export type FeedbackResult =
  "fixed" | "offered" | "failed" | "discussed" | "asked" | "acknowledged" | "ignored";

const RESULT_BY_ACTION = {
  DISCUSS: "discussed",
  ASK: "asked",
  ACKNOWLEDGE: "acknowledged",
  IGNORE: "ignored",
} as const;
const RESULT_ORDER: FeedbackResult[] = ["fixed", "offered", "failed", "discussed", "asked", "acknowledged"];
const MAX_EXCERPT_CHARACTERS = 80;
const ICON_BY_RESULT: Partial<Record<FeedbackResult, string>> = { discussed: "💬 ", asked: "❓ " };

/** Returns the result of `answer`. The result is `fixed` only if `pushStatus.kind` is `pushed`. */
export function getFeedbackResult({ answer }: RespondResultItem, pushStatus: PushStatus): FeedbackResult {
  if (!answer?.action || answer.failure) return "failed";
  if (isSilent(answer)) return "ignored";
  if (answer.action !== "FIX") return RESULT_BY_ACTION[answer.action];
  if (answer.offer) return "offered";
  return pushStatus.kind === "pushed" ? "fixed" : "failed";
}

export function renderFeedbackReply(
  resultItem: RespondResultItem,
  { pushStatus, iteration }: RespondResult,
  shouldIncludeSuggestions: boolean,
): string {
  const { answer } = resultItem;
  const feedbackResult = getFeedbackResult(resultItem, pushStatus);
  const replyBody = sanitizeMarkdown(answer?.reply ?? "");
  const yieldNote = answer?.yielded ? " You have the last word." : "";
  if (feedbackResult === "fixed" && pushStatus.kind === "pushed") {
    return joinBlocks([
      `✅ **Fixed** in ${pushStatus.shas[answer?.commitIndex ?? 0]}.${yieldNote}`,
      replyBody,
    ]);
  }
  if (feedbackResult === "offered") {
    const isSuggested = shouldIncludeSuggestions && (answer?.offer?.suggestions.length ?? 0) > 0;
    const patchNote = `💡 I cannot push to this branch, so here is the change${isSuggested ? ", also as suggestions to commit together" : ""}.`;
    return joinBlocks([patchNote, replyBody, formatCodeBlock(answer?.offer?.diff ?? "", "diff")]);
  }
  if (feedbackResult !== "failed")
    return replyBody.startsWith("```")
      ? replyBody
      : `${ICON_BY_RESULT[feedbackResult] ?? ""}${replyBody || "Noted."}`;

  // The reason of a blocked push is a writer's or GitHub's text, and the other causes can be the model's.
  const cause =
    pushStatus.kind === "blocked" && !answer?.failure
      ? sanitizeInlineWriterMarkdown(pushStatus.reason)
      : sanitizeInlineMarkdown(answer?.failure ?? iteration.outcome?.failures[0]?.reason ?? "");
  return `⚠️ **Not done, so this needs attention.** ${cause} Nothing was pushed for it.`;
}

/** Renders the result counts, one line per item, and the full replies for `bodyItems`, which have no thread. */
export function renderResponseSummary(
  respondResult: RespondResult,
  bodyItems: RespondResultItem[],
  shouldIncludeSuggestions: boolean,
): string {
  const { itemResults, pushStatus } = respondResult;
  const countsText = RESULT_ORDER.map((feedbackResult) => ({
    result: feedbackResult,
    count: itemResults.filter((resultItem) => getFeedbackResult(resultItem, pushStatus) === feedbackResult)
      .length,
  }))
    .filter(({ count }) => count > 0)
    .map(
      ({ result: feedbackResult, count }) =>
        `${count} ${feedbackResult === "failed" ? "not done" : feedbackResult}`,
    )
    .join(", ");
  const pushNote =
    pushStatus.kind === "pushed"
      ? ` Pushed ${formatCountWithNoun(pushStatus.shas.length, "commit")}: ${pushStatus.shas.join(", ")}.`
      : "";
  const lines = itemResults
    .filter(
      (resultItem) =>
        !bodyItems.includes(resultItem) && getFeedbackResult(resultItem, pushStatus) !== "ignored",
    )
    .map(
      (resultItem) =>
        `- ${renderFeedbackSource(resultItem)}: ${getFeedbackResult(resultItem, pushStatus).replace("failed", "not done")}`,
    );
  return joinBlocks([
    `**${countsText}.**${pushNote}`,
    lines.join("\n"),
    ...bodyItems.map((resultItem) =>
      joinBlocks([
        "---",
        renderFeedbackSource(resultItem),
        renderFeedbackReply(resultItem, respondResult, shouldIncludeSuggestions),
      ]),
    ),
  ]);
}

function renderFeedbackSource({
  feedbackItem: { kind, author, url, location, body },
}: RespondResultItem): string {
  if (kind === "ci") return `[The failing checks](${url})`;
  const [firstLine = "", ...otherLines] = body.trim().split("\n");
  if (kind === "order")
    return `[Asked for by ${formatCodeSpan(author)}](${url})${location ? ` on ${formatCodeSpan(location.path)}` : ""}`;
  const truncatedLine =
    firstLine.length > MAX_EXCERPT_CHARACTERS
      ? firstLine
          .slice(0, MAX_EXCERPT_CHARACTERS)
          .replace(/\s+\S*$/, "")
          .toWellFormed()
      : firstLine;
  const excerpt =
    sanitizeInlineMarkdown(truncatedLine) + (truncatedLine !== firstLine || otherLines.length > 0 ? "…" : "");
  return `[${formatCodeSpan(author)}](${url})${location ? ` on ${formatCodeSpan(location.path)}` : ""}, “${excerpt}”`;
}
