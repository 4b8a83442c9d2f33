import type { DiffLine } from "#/lib/domain/diff/change.ts";
import { hasNetAddition, listAssignedNames, listTokens } from "./tokens.ts";

const CONTROL_FLOW_KEYWORDS = new Set(
  "if elif else for while match case return throw raise break continue catch except await defer".split(" "),
);

/** Whether `changedLines` only replace code with a new call, as in an extraction or an API migration. */
export function isCallSubstitution(changedLines: Pick<DiffLine, "kind" | "text">[]): boolean {
  const { added: addedLines = [], removed: removedLines = [] } = Object.groupBy(
    changedLines,
    ({ kind }) => kind,
  );
  return (
    removedLines.length > 0 &&
    !getCalledNames(addedLines).isSubsetOf(getCalledNames(removedLines)) &&
    !hasNetAddition(changedLines, countControlFlowKeywords) &&
    !hasNetAddition(changedLines, (text) => Number(listAssignedNames(text).length > 0))
  );
}

function getCalledNames(lines: { text: string }[]): Set<string> {
  return new Set(lines.flatMap(({ text }) => text.match(/\w+(?=\()/g) ?? []));
}

function countControlFlowKeywords(text: string): number {
  return listTokens([text]).filter((token) => CONTROL_FLOW_KEYWORDS.has(token)).length;
}
