import type { Hunk } from "./change.ts";

/**
 * Languages in which indentation is insignificant outside literals. A language that is not listed is never collapsed.
 */
const FREE_FORM_PATH_PATTERN = /\.(?:[cm]?[jt]sx?|go|java|rs|cs|css|c|cc|cpp|cxx|h|hh|hpp)$/;
const GO_LITERAL_OR_SPACE_PATTERN = /("(?:[^"\\]|\\.)*"?|`[^`]*`?|'(?:[^'\\]|\\.)*'?|\/[/*].*)|[ \t]+/g;

/** A collapsed hunk must be shorter than the uncollapsed hunk, from which the size of a part is computed. */
const MIN_REMOVED_CHARACTERS = 80;

/**
 * Whether each line of `hunk` differs from its old version only in indentation, trailing spaces or Go's alignment.
 * The caller must still check that no changed line is in a multi-line literal, which the hunk alone does not show.
 */
export function isWhitespaceOnlyHunk(path: string, { lines }: Hunk): boolean {
  if (!FREE_FORM_PATH_PATTERN.test(path)) return false;
  const oldLines = lines.filter(({ kind }) => kind !== "added");
  const newLines = lines.filter(({ kind }) => kind !== "removed");
  const normalizeLine = (text = ""): string =>
    trimSpaces(
      path.endsWith(".go") ? text.replace(GO_LITERAL_OR_SPACE_PATTERN, (_, literal) => literal ?? " ") : text,
    );
  return (
    oldLines.length === newLines.length &&
    oldLines.every(({ text }, index) => normalizeLine(text) === normalizeLine(newLines[index]?.text)) &&
    // Whitespace next to a line continuation determines whether and how the lines are joined.
    lines.every(({ text, hasNoFinalNewline }) => !hasNoFinalNewline && !text.trimEnd().endsWith("\\")) &&
    lines.reduce((sum, { kind, text }) => sum + (kind === "removed" ? text.length : 0), 0) >=
      MIN_REMOVED_CHARACTERS
  );
}

/**
 * Trims spaces and tabs from `text`. Unlike `trim`, it retains carriage returns and Unicode spaces, whose changes must
 * stay visible.
 */
function trimSpaces(text: string): string {
  return text.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, "");
}
