import type { CodeDefinition } from "#/lib/adapters/syntax/types.ts";
import { isComment } from "./words.ts";

/** Matches an operator, a branch, a loop or a thrown error. */
const LOGIC_PATTERN =
  /\s[-+*/%<>|]=?\s|[!=]=|&&|\s\|\||\s!\w|\b(?:if|not|for|while|switch|match|catch|throw|raise)\b/;

/** A definition with more lines of code is informative even without logic. */
const MAX_TRIVIAL_LINES = { function: 5, type: 2, value: 5 };

/** Whether `definition` has logic or is long. Constants, accessors, wrappers and empty types are neither. */
export function isInformativeDefinition(
  { kind, nameLine, headerEnd, end }: CodeDefinition,
  sourceLines: string[],
): boolean {
  // A call already implies the header of a function, so only its body counts.
  const firstLine = kind === "function" && headerEnd < end ? headerEnd + 1 : nameLine;
  const lines = sourceLines.slice(firstLine - 1, end).filter((line) => line.trim() && !isComment(line));
  return (
    lines.length > MAX_TRIVIAL_LINES[kind] ||
    (kind !== "value" && lines.some((line) => LOGIC_PATTERN.test(line)))
  );
}
