import { hash } from "node:crypto";

/**
 * Delimits `text` as data, not instructions. The id is a digest of `text`, which therefore cannot contain the closing
 * delimiter and needs no escaping. The digest is long enough that an author cannot brute-force such a text.
 */
export function wrapInDataBlock(text: string): string {
  const id = hash("sha256", text).slice(0, 24);
  return `<data id="${id}">\n${text.toWellFormed()}\n</data id="${id}">`;
}

/** The minimum fraction of `maxCharacters` that `truncateText` retains. */
const MIN_RETAINED_FRACTION = 0.75;

/**
 * Truncates `text` at a line end near `maxCharacters`, or else at a sentence end. The diff itself is never truncated.
 */
export function truncateText(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const prefix = text.slice(0, maxCharacters + 1);
  const lineEnd = prefix.lastIndexOf("\n");
  const sentenceEnd = Math.max(...[". ", "! ", "? "].map((terminator) => prefix.lastIndexOf(terminator))) + 1;
  const retainedLength =
    [lineEnd, sentenceEnd].find((index) => index >= maxCharacters * MIN_RETAINED_FRACTION) ?? maxCharacters;
  return `${text.slice(0, retainedLength).toWellFormed()}\n[${text.length - retainedLength} more characters left out]`;
}

/** Joins the `sections` whose `body` is not empty, each under its `heading`. */
export function renderSections(
  sections: [heading: string, body: string | null | undefined | false][],
): string {
  return sections.flatMap(([heading, body]) => (body ? [`# ${heading}\n\n${body}`] : [])).join("\n\n");
}
