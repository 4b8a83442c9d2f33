import type { LineSpan } from "#/lib/adapters/syntax/types.ts";
import {
  findAlteredTokens,
  isBranch,
  listAssignedNames,
  listIdentifiers,
  listTokens,
  listVariables,
} from "./tokens.ts";
import { isChangedCode, type PositionedLine } from "./touched-file.ts";
import { CONTROLLED_LINE_COUNT } from "./weights.ts";
import { isDistinctive } from "./words.ts";

const LOGGING_PATTERN = /^\s*(?:\w+\.)?(?:console|log|logger|logging|tracing)(?:\.|::)\w+!?\(/i;
const CALL_OR_ASSIGNMENT_PATTERN = /\w!?\(|\s[-+*/|&?:]{0,2}=(?:\s|$)/;
const EXIT_KEYWORDS = new Set(["return", "throw", "raise", "break", "continue"]);
const CONTROL_FLOW_TOKENS = EXIT_KEYWORDS.union(new Set(["if", "else", "await", "try", "and", "or"]));

/**
 * Returns the numbers of the lines of `definition` that have a data or control dependence on the changed `diffLines`.
 * `sourceLines` is the head's version of the file.
 */
export function findDependentLines(
  definition: LineSpan,
  diffLines: PositionedLine[],
  sourceLines: string[],
): Set<number> {
  const changedLines = diffLines.filter((line) => isChangedCode(line) && !LOGGING_PATTERN.test(line.text));
  // If only arguments changed, other reads of their variables are unaffected, and only the assignments are relevant.
  const alteredNames = findAlteredNames(isLogicAltered(changedLines) ? changedLines : []);
  const branchBodies = changedLines.flatMap((line) => findBranchBody(line, sourceLines) ?? []);
  // A changed condition alters whether the assignments and exits in its body run.
  const bodyLines = branchBodies.flatMap(({ start, end }) =>
    sourceLines.slice(start - 1, end).map((text, index) => ({ text, headLine: start + index })),
  );
  const assignedNames = new Set(
    [...changedLines, ...bodyLines].flatMap(({ text }) => listAssignedNames(text)),
  );
  const readNames = new Set(changedLines.flatMap(({ text }) => listVariables(text)));
  const lastChangedLine = changedLines.at(-1)?.headLine ?? 0;
  const hasAlteredExit = !findAlteredTokens(changedLines).isDisjointFrom(EXIT_KEYWORDS);
  const skippedRanges = [...(hasAlteredExit ? changedLines : []), ...bodyLines]
    .filter(({ text }) => listTokens([text]).some((token) => EXIT_KEYWORDS.has(token)))
    .map(({ headLine }) => ({ start: headLine + 1, end: headLine + CONTROLLED_LINE_COUNT }));
  const controlledRanges = [...branchBodies, ...skippedRanges];

  const lineNumbers = new Set<number>();
  for (let line = definition.start; line <= definition.end; line++) {
    const text = sourceLines[line - 1] ?? "";
    const names = listIdentifiers(text);
    const isDependent =
      names.some((name) => assignedNames.has(name)) ||
      // A later read of a common variable does not depend on a changed line that also only reads it.
      names.some((name) => alteredNames.has(name) && (line < lastChangedLine || isDistinctive(name))) ||
      (line < lastChangedLine && listAssignedNames(text).some((name) => readNames.has(name))) ||
      (names.length > 0 && controlledRanges.some(({ start, end }) => start <= line && line <= end));
    if (isDependent) lineNumbers.add(line);
  }
  return lineNumbers;
}

/** Whether `changedLines` have an assignment or a branch, or alter the control flow. An argument does neither. */
function isLogicAltered(changedLines: PositionedLine[]): boolean {
  return (
    changedLines.some(({ text }) => isBranch(text) || listAssignedNames(text).length > 0) ||
    !findAlteredTokens(changedLines).isDisjointFrom(CONTROL_FLOW_TOKENS)
  );
}

/** Whether `line` is a call, an assignment or a branch. An argument, a log statement or a plain `return` is not. */
export function isStatement(line: string): boolean {
  return !LOGGING_PATTERN.test(line) && (CALL_OR_ASSIGNMENT_PATTERN.test(line) || isBranch(line));
}

/** Returns the variables whose occurrence count differs between the removed and the added `changedLines`. */
function findAlteredNames(changedLines: PositionedLine[]): Set<string> {
  const alteredTokens = findAlteredTokens(changedLines);
  return new Set(
    changedLines.flatMap(({ text }) => listVariables(text).filter((name) => alteredTokens.has(name))),
  );
}

/** Returns the first `CONTROLLED_LINE_COUNT` lines of the body of an added branch or loop, or null for another line. */
function findBranchBody({ kind, text, headLine }: PositionedLine, sourceLines: string[]): LineSpan | null {
  if (kind !== "added" || !isBranch(text)) return null;
  const bodyLineCount = sourceLines
    .slice(headLine, headLine + CONTROLLED_LINE_COUNT)
    .findIndex((line) => /\w/.test(line) && line.search(/\S/) <= text.search(/\S/));
  return { start: headLine + 1, end: headLine + (bodyLineCount < 0 ? CONTROLLED_LINE_COUNT : bodyLineCount) };
}
