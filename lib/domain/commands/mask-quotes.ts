/** `maskedText` is `text` with its quotes and code replaced by `·`, so both have the same indexes. */
export type MaskedComment = { text: string; maskedText: string };

/** Email clients append the original message, and some do not prefix its lines with `>`. */
const QUOTED_EMAIL_HEADER_PATTERN =
  /^(?:-{2,10} ?Original Message ?-|(?:_{10,100}\n)?From: .*\n(?:Sent|Date): )/im;
const ATTRIBUTION_PATTERN = /^On .{1,200}\swrote:$/gm;

const LIST_MARKERS_PATTERN = /^(?:[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]){0,8}[ \t]*/;
const FENCE_PATTERN = /^(?:`{3,}|~{3,})/;
const INDENTED_CODE_PATTERN = /^(?: {4}| {0,3}\t)/;
const SPAN_DELIMITER_PATTERN = /`+|<!--|-->|<\/?(?:blockquote|pre|code)\b|\n[ \t]*\n/gi;

/** Masks quoted text and code in `comment`. Runs in linear time, because `comment` is untrusted. */
export function maskQuotesAndCode(comment: string): MaskedComment {
  const text = comment.replace(/\r\n?/g, "\n").replaceAll("\u00A0", " ");
  const maskedText = stripQuotedEmail(maskSpans(maskBlocks(text)));
  return { text: text.slice(0, maskedText.length), maskedText };
}

function stripQuotedEmail(maskedText: string): string {
  const reply = maskedText.slice(0, QUOTED_EMAIL_HEADER_PATTERN.exec(maskedText)?.index);
  const lastAttribution = [...reply.matchAll(ATTRIBUTION_PATTERN)].at(-1);
  const hasTextAfterAttribution =
    lastAttribution && /[^·\s]/.test(reply.slice(lastAttribution.index + lastAttribution[0].length));
  return hasTextAfterAttribution ? reply : reply.slice(0, lastAttribution?.index);
}

/** Masks the quoted lines and the fenced or indented code in `text`. */
function maskBlocks(text: string): string {
  let openFence: string | null = null;
  let isInParagraph = false;
  const lines = text.split("\n").map((line) => {
    const content = line.replace(LIST_MARKERS_PATTERN, "");
    const fence = FENCE_PATTERN.exec(content)?.[0] ?? "";
    if (openFence) {
      if (fence.startsWith(openFence) && line.trim() === fence) openFence = null;
      return maskText(line);
    }
    const isIndentedCode = !isInParagraph && INDENTED_CODE_PATTERN.test(line);
    const isCodeSpan = fence.startsWith("`") && content.includes("`", fence.length);
    if (fence && !isCodeSpan) openFence = fence;
    const isUnquoted = !openFence && !isIndentedCode && !content.startsWith(">");
    isInParagraph = isUnquoted && content !== "" && !/^#{1,6} /.test(content);
    return isUnquoted || content === "" ? line : maskText(line);
  });
  return lines.join("\n");
}

/** Masks code spans, HTML comments, and `blockquote`, `pre` and `code` elements in `text`. */
function maskSpans(text: string): string {
  const segments: string[] = [];
  let offset = 0;
  for (const { start, end } of findQuotedSpans(text)) {
    if (start < offset) continue;
    segments.push(text.slice(offset, start), maskText(text.slice(start, end)));
    offset = end;
  }
  return segments.join("") + text.slice(offset);
}

/** Returns all candidate spans of `text` in order. The reverse scan finds each closing delimiter in constant time. */
function findQuotedSpans(text: string): { start: number; end: number }[] {
  const nextEndByBacktickRun = new Map<string, number>();
  const nextEndByOpeningDelimiter = new Map<string, number>();
  const spans: { start: number; end: number }[] = [];
  for (const { 0: matchedText, index: start } of [...text.matchAll(SPAN_DELIMITER_PATTERN)].reverse()) {
    const delimiter = matchedText.toLowerCase();
    if (delimiter.startsWith("\n")) nextEndByBacktickRun.clear();
    else if (delimiter.startsWith("`")) {
      const end = nextEndByBacktickRun.get(delimiter);
      if (end) spans.push({ start, end });
      nextEndByBacktickRun.set(delimiter, start + delimiter.length);
    } else if (delimiter === "-->") nextEndByOpeningDelimiter.set("<!--", start + delimiter.length);
    else if (delimiter.startsWith("</"))
      nextEndByOpeningDelimiter.set(delimiter.replace("/", ""), start + delimiter.length);
    else spans.push({ start, end: nextEndByOpeningDelimiter.get(delimiter) ?? text.length });
  }
  return spans.reverse();
}

function maskText(text: string): string {
  return text.replace(/[^\n]/g, "·");
}
