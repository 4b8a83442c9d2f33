import { findEnclosingDefinition } from "#/lib/adapters/syntax/outline.ts";
import type { CodeDefinition, LineSpan, Outline } from "#/lib/adapters/syntax/types.ts";
import { isCallSubstitution } from "./call-substitution.ts";
import { findDependentLines, isStatement } from "./dependent-lines.ts";
import { isInDocstring } from "./docstrings.ts";
import { isProse } from "./languages.ts";
import { buildWholeRange, type SnippetCandidate } from "./snippet-candidate.ts";
import { findAlteredTokens } from "./tokens.ts";
import { isChangedCode, type PositionedLine, type TouchedFile } from "./touched-file.ts";
import { CHANGED_FUNCTION_SETTINGS } from "./weights.ts";
import { createTestLinePredicate } from "./words.ts";

const CALLBACK_PATTERN = /=>|\b(?:function|func)\b/;

/**
 * Returns the changed functions of `file` whose statements outside the diff depend on the change. Tests are omitted.
 */
export function findEnclosingCode(file: TouchedFile): SnippetCandidate[] {
  const { path } = file.source;
  if (isProse(path)) return [];
  const isTestLine = createTestLinePredicate(file.source);
  const functions = new Set(file.lines.flatMap((line) => findChangedFunction(line, file) ?? []));
  return [...functions]
    .filter(({ start }) => !isTestLine(start))
    .flatMap((definition) =>
      listRanges(definition, file)
        .filter((range) => isAffectedRange(range, file))
        .map((range) => ({
          path,
          reason: `${definition.name}, which holds changed lines`,
          relevance: 1,
          ranges: [buildWholeRange(range, CHANGED_FUNCTION_SETTINGS.score)],
          minLinesOutsideDiff: CHANGED_FUNCTION_SETTINGS.minLinesOutsideDiff,
        })),
    );
}

/**
 * Returns the range from `start` to `end`, or a window around each changed line if that range exceeds `maxWholeLines`.
 */
function listRanges({ start, end }: CodeDefinition, { lines }: TouchedFile): LineSpan[] {
  const { maxWholeLines, windowRadiusLines } = CHANGED_FUNCTION_SETTINGS;
  if (end - start < maxWholeLines) return [{ start, end }];
  const windows: LineSpan[] = [];
  for (const { headLine } of lines.filter(isChangedCode))
    if (start <= headLine && headLine <= end && headLine > (windows.at(-1)?.end ?? 0))
      windows.push({
        start: Math.max(headLine - windowRadiusLines, start),
        end: Math.min(headLine + windowRadiusLines, end),
      });
  return windows;
}

function isAffectedRange(range: LineSpan, file: TouchedFile): boolean {
  const diffLines = file.lines.filter(({ headLine }) => range.start <= headLine && headLine <= range.end);
  return (
    !isProbableRefactoring(diffLines.filter(isChangedCode), file) &&
    countDependentStatements(range, diffLines, file) >= CHANGED_FUNCTION_SETTINGS.minDependentStatements
  );
}

/**
 * Whether `changedLines` are a call substitution, which usually preserves behaviour. False if they remove a use of a
 * function that the change deletes.
 */
function isProbableRefactoring(changedLines: PositionedLine[], { head, base }: TouchedFile): boolean {
  return (
    isCallSubstitution(changedLines) &&
    findAlteredTokens(changedLines).isDisjointFrom(getFunctionNames(base).difference(getFunctionNames(head)))
  );
}

function getFunctionNames({ definitions }: Outline): Set<string> {
  return new Set(definitions.filter(({ kind }) => kind === "function").map(({ name }) => name));
}

function countDependentStatements(
  range: LineSpan,
  diffLines: PositionedLine[],
  { source }: TouchedFile,
): number {
  const diffLineNumbers = new Set(diffLines.map(({ headLine }) => headLine));
  return [...findDependentLines(range, diffLines, source.lines).difference(diffLineNumbers)].filter(
    (line) => isStatement(source.lines[line - 1] ?? "") && !isInDocstring(source, line),
  ).length;
}

function findChangedFunction(line: PositionedLine, file: TouchedFile): CodeDefinition | undefined {
  if (!isChangedCode(line)) return undefined;
  const { headLine, oldNumber } = line;
  const definition = findInnermostDefinition(file.head, headLine);
  if (!definition) return undefined;
  // Lines removed after a function's last line may belong to a separate function.
  const wasOutsideDefinition =
    oldNumber &&
    headLine === definition.end &&
    findInnermostDefinition(file.base, oldNumber)?.name !== definition.name;
  // The other members of a type or table are independent of the changed one.
  const isFunction =
    definition.kind === "function" ||
    (definition.kind === "value" && CALLBACK_PATTERN.test(file.source.lines[definition.start - 1] ?? ""));
  return isFunction && !wasOutsideDefinition ? definition : undefined;
}

/**
 * Returns the innermost definition around `line`. Falls back to a value definition outside every function and type, as
 * in `const handler = route.post(async () => …)`.
 */
function findInnermostDefinition(outline: Outline, line: number): CodeDefinition | undefined {
  return (
    findEnclosingDefinition(outline, line) ??
    outline.definitions.find(({ start, end }) => start <= line && line <= end)
  );
}
