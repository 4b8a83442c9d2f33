import { splitAtCodeSpans, splitAtFences } from "./find-code.ts";

/**
 * Preserves the code, emphasis, lists and line breaks of untrusted `text`, and disables HTML, links, images, headings,
 * tables, mentions and suggestions. Code gets new delimiters and every other backtick is escaped, so GitHub parses the
 * same code boundaries.
 */
export function sanitizeMarkdown(text: string): string {
  return sanitizeBlocks(text, escapeText);
}

/** Sanitizes a writer's `text`. Like `sanitizeMarkdown`, but preserves links and issue references. */
export function sanitizeWriterMarkdown(text: string): string {
  return sanitizeBlocks(text, escapeTextAroundLinks);
}

/** Sanitizes model output that a writer edited. Like `sanitizeMarkdown`, but preserves `writerLinks`. */
export function sanitizeEditedMarkdown(text: string, writerLinks: string[]): string {
  if (writerLinks.length === 0) return sanitizeMarkdown(text);
  return sanitizeBlocks(text, (line) => escapeTextAroundLinks(line, (link) => writerLinks.includes(link)));
}

/** The links in `editedText` whose target does not occur in `originalText`. */
export function listAddedLinks(originalText: string, editedText: string): string[] {
  const getLinkTarget = (link: string): string =>
    link.replace(/^\[.*?\]\(/, "").replace(/[\p{P}~]{1,20}$/u, "");
  return editedText
    .split(LINK_PATTERN)
    .filter((segment, index) => index % 2 === 1 && !originalText.includes(getLinkTarget(segment)));
}

function sanitizeBlocks(text: string, escapeMarkup: EscapeFunction): string {
  return joinBlocks(
    splitAtFences(replaceControlCharacters(text)).map((segment) =>
      segment.kind === "text"
        ? sanitizeParagraphs(segment.text, escapeMarkup)
        : formatCodeBlock(
            segment.text,
            RENDERED_LANGUAGE_PATTERN.test(segment.language) ? "" : segment.language,
          ),
    ),
  );
}

/** Sanitizes `text` like `sanitizeMarkdown`, but returns a single line. */
export function sanitizeInlineMarkdown(text: string): string {
  return sanitizeLine(collapseWhitespace(text), escapeText);
}

/** Sanitizes `text` like `sanitizeWriterMarkdown`, but returns a single line. */
export function sanitizeInlineWriterMarkdown(text: string): string {
  return sanitizeLine(collapseWhitespace(text), escapeTextAroundLinks);
}

export function formatCodeSpan(text: string): string {
  const content = replaceControlCharacters(text).replaceAll("\n", " ") || " ";
  const delimiter = buildBacktickDelimiter(content, 1);
  return content.includes("`")
    ? `${delimiter} ${content} ${delimiter}`
    : `${delimiter}${content}${delimiter}`;
}

export function formatCodeBlock(text: string, language = ""): string {
  const delimiter = buildBacktickDelimiter(text, 3);
  return `${delimiter}${language}\n${replaceControlCharacters(text).replace(/\n$/, "")}${text === "" ? "" : "\n"}${delimiter}`;
}

export function joinBlocks(blocks: (string | null | undefined | false)[]): string {
  return blocks.filter(Boolean).join("\n\n");
}

export function formatBulletList(items: string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

export function formatSection(heading: string, body: string): string | null {
  return body ? `${heading}\n\n${body}` : null;
}

/** Returns an empty string if `body` is empty. `label` must not contain untrusted text. */
export function formatCollapsible(label: string, body: string): string {
  return body && `<details><summary>${label}</summary>\n\n${body}\n\n</details>`;
}

export function formatCountWithNoun(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Replaces the control characters in `text` that can inject terminal escape sequences or reorder displayed text. */
export function replaceControlCharacters(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");
}

/** GitHub renders a code block in these languages as a suggestion, a diagram or a formula. */
const RENDERED_LANGUAGE_PATTERN = /^(suggestion|mermaid|math$|geojson|topojson|stl$)/i;
const LIST_MARKERS_PATTERN = /^(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)*/;
const ZERO_WIDTH_SPACE = "\u200B";

/** A `[label](url)` that is not an image, a bare URL or an issue reference. None can contain HTML or code. */
const LINK_PATTERN =
  /((?<!!)\[[^[\]<\\`@|]{1,200}\]\(https?:\/\/[^\s()<\\`|]{1,2000}\)|\b(?:https?:\/\/|www\.)[^\s[\]<\\`|]+|(?<!&)#\d+\b|\bGH-\d+\b)/i;

type EscapeFunction = (text: string) => string;

function collapseWhitespace(text: string): string {
  return replaceControlCharacters(text).replace(/\s+/g, " ").trim();
}

function escapeTextAroundLinks(text: string, isLinkAllowed: (link: string) => boolean = () => true): string {
  return text
    .split(LINK_PATTERN)
    .map((segment, index) => (index % 2 === 1 && isLinkAllowed(segment) ? segment : escapeText(segment)))
    .join("");
}

function sanitizeParagraphs(text: string, escapeMarkup: EscapeFunction): string {
  return text
    .trim()
    .split("\n")
    .map((textLine) => sanitizeLine(textLine.trim(), escapeMarkup))
    .join("\n");
}

function sanitizeLine(text: string, escapeMarkup: EscapeFunction): string {
  const escapedLine = splitAtCodeSpans(text)
    .map((segment) =>
      segment.kind === "text" ? escapeMarkup(segment.text) : formatCodeSpan(segment.text.trim()),
    )
    .join("");
  // A line of only `-`, `=` or `:` would turn the previous line into a heading or a table header.
  if (/^[-=:\s]+$/.test(escapedLine)) return `\\${escapedLine}`;
  const markers = LIST_MARKERS_PATTERN.exec(escapedLine)?.[0] ?? "";
  return markers + escapedLine.slice(markers.length).replace(/^(?:#(?!\d)|>)/, "\\$&");
}

function escapeText(text: string): string {
  return text
    .replace(/[\\`<[|~]|&(?=#?\w+;)/g, "\\$&")
    .replace(/@(?=\S)|#(?=\d)|GH-(?=\d)|:(?=\/\/)|www(?=\.)/gi, `$&${ZERO_WIDTH_SPACE}`);
}

function buildBacktickDelimiter(text: string, minLength: number): string {
  const maxRunLength = (text.match(/`+/g) ?? []).reduce(
    (maxLength, run) => Math.max(maxLength, run.length),
    0,
  );
  return "`".repeat(Math.max(maxRunLength + 1, minLength));
}
