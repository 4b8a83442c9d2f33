import { hash } from "node:crypto";
import { stripMarker } from "#/lib/domain/pull/markers.ts";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";

export type LongText = { key: string; text: string };

/** GitHub's limit is 65,536, counted in characters or in bytes depending on the endpoint. */
const MAX_BODY_BYTES = 65_000;
const NOTICE_RESERVED_BYTES = 1_000;

/** Truncates each text of `write` above `MAX_BODY_BYTES`. `longTexts` has the full texts, which the notices link to. */
export function truncateWrite(
  write: GitHubWrite,
  nonce: string,
  pageUrl: string,
): { write: GitHubWrite; longTexts: LongText[] } {
  const longTexts: LongText[] = [];
  const truncateText = (body: string): string => {
    if (Buffer.byteLength(body) <= MAX_BODY_BYTES) return body;
    const text = stripMarker(body);
    const key = hash("sha256", nonce + text, "base64url");
    longTexts.push({ key, text });
    return truncateWithNotice(body.slice(0, body.indexOf(text)), text, `${pageUrl}/texts/${key}`);
  };
  const truncateBody = <Item extends { body: string }>(item: Item): Item => ({
    ...item,
    body: truncateText(item.body),
  });

  if (write.kind === "review") {
    return {
      write: {
        ...truncateBody(write),
        comments: write.comments.map(truncateBody),
        replies: write.replies.map(truncateBody),
      },
      longTexts,
    };
  }
  if (write.kind === "check") return { write: { ...write, summary: truncateText(write.summary) }, longTexts };
  return { write: "body" in write ? truncateBody(write) : write, longTexts };
}

/**
 * Returns `marker` and `text`. If they exceed `MAX_BODY_BYTES`, `text` is truncated, and a notice links to
 * `fullTextUrl`.
 */
export function truncateWithNotice(marker: string, text: string, fullTextUrl: string): string {
  if (Buffer.byteLength(marker + text) <= MAX_BODY_BYTES) return marker + text;
  const maxTextBytes = MAX_BODY_BYTES - NOTICE_RESERVED_BYTES - Buffer.byteLength(marker);
  // The notice comes first, so that an unclosed `<details>` or code block cannot hide it.
  return `${marker}> This is too long for GitHub, and is cut short. [Read the whole](${fullTextUrl}).\n\n${truncateToWholeLines(text, maxTextBytes)}`;
}

/**
 * Truncates `text` to `maxBytes` at a line boundary, because a partial code span renders as Markdown. A truncated
 * suggestion becomes a plain code block.
 */
export function truncateToWholeLines(text: string, maxBytes: number): string {
  const prefix = Buffer.from(text).toString("utf8", 0, maxBytes);
  return prefix.slice(0, Math.max(prefix.lastIndexOf("\n"), 0)).replace(/^(`{3,})suggestion$/gm, "$1");
}
