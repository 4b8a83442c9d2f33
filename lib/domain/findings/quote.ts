/** A shorter quote, such as a single bracket, matches almost any file. */
export const MIN_QUOTE_LENGTH = 4;

/** Removes whitespace, invisible characters, and their escaped forms in the rendered diff from `text`. */
export function stripWhitespace(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cf}␀-␟]|⟨U\+[\dA-F]{4,6}⟩/gu, "");
}
