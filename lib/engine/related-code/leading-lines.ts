import { isComment } from "./words.ts";

const DECORATOR_PATTERN = /^\s*(?:@\w|#\[)/;
const CLOSING_BRACKET_PATTERN = /^\s*[)\]}]/;

/** Returns the first line of the doc comment and decorators directly above line `start`, or `start` if it has none. */
export function findLeadingLine(sourceLines: string[], start: number): number {
  let firstLine = start;
  while (firstLine > 1) {
    const text = sourceLines[firstLine - 2] ?? "";
    // A multi-line decorator opens on the nearest earlier line with the indentation of its closing bracket.
    const index = CLOSING_BRACKET_PATTERN.test(text)
      ? sourceLines.findLastIndex(
          (line, lineIndex) => lineIndex < firstLine - 2 && line.search(/\S/) === text.search(/\S/),
        )
      : firstLine - 2;
    if (!isComment(text) && !DECORATOR_PATTERN.test(sourceLines[index] ?? "")) break;
    firstLine = index + 1;
  }
  return firstLine;
}
