import type { ExcerptSpan, ScoredRange, SnippetCandidate } from "./snippet-candidate.ts";
import type { LinePredicate } from "./symbol-index.ts";
import { COMPLETE_RANGE_SCORE_FRACTION, MIN_BUDGET_SCORE } from "./weights.ts";

const CHARACTERS_PER_TOKEN = 4;

/** The cost of a span beyond its code, in characters: its path, its reason and a penalty for fragmentation. */
const SPAN_OVERHEAD_CHARACTERS = 70;

type LineSource = {
  /** Returns the lines of `path` as they would appear in the brief. */
  getLines(path: string): string[];
  /** Whether a line is in the diff. Such a line is omitted unless its range has `isWhole`. */
  isInDiff: LinePredicate;
  /** An excluded line has no cost and is in no span. */
  isExcluded: LinePredicate;
};

type RankedRange = ScoredRange & { candidate: SnippetCandidate; scorePerCharacter: number };

/**
 * Greedily fills `tokenBudget` with the ranges that have the highest score per character. Files are returned in that order.
 */
export function chooseSpans(
  candidates: SnippetCandidate[],
  tokenBudget: number,
  lineSource: LineSource,
): ExcerptSpan[] {
  const selectedLinesByPath = new Map<string, Map<number, SnippetCandidate>>();
  let remainingCharacters = tokenBudget * CHARACTERS_PER_TOKEN;
  for (const rankedRange of rankRanges(candidates, tokenBudget, lineSource)) {
    const { path } = rankedRange.candidate;
    const candidatesByLine = selectedLinesByPath.get(path) ?? new Map<number, SnippetCandidate>();
    const newLineNumbers = listVisibleLines(path, rankedRange, lineSource).filter(
      (line) => !candidatesByLine.has(line),
    );
    const costInCharacters = countCharacters(path, newLineNumbers, lineSource);
    if (costInCharacters > remainingCharacters || newLineNumbers.length === 0) continue;
    remainingCharacters -= costInCharacters;
    for (const line of newLineNumbers) candidatesByLine.set(line, rankedRange.candidate);
    selectedLinesByPath.set(path, candidatesByLine);
  }
  return [...selectedLinesByPath].flatMap(([path, fileCandidatesByLine]) =>
    joinIntoSpans(path, fileCandidatesByLine),
  );
}

function rankRanges(
  candidates: SnippetCandidate[],
  tokenBudget: number,
  lineSource: LineSource,
): RankedRange[] {
  return candidates
    .flatMap((candidate) => scoreRanges(candidate, lineSource))
    .filter(
      (rankedRange) => rankedRange.scorePerCharacter * tokenBudget * CHARACTERS_PER_TOKEN >= MIN_BUDGET_SCORE,
    )
    .toSorted((a, b) => b.scorePerCharacter - a.scorePerCharacter);
}

function scoreRanges(candidate: SnippetCandidate, lineSource: LineSource): RankedRange[] {
  const sizedRanges: (ScoredRange & { characterCount: number })[] = [];
  for (const range of candidate.ranges) {
    const characterCount = countCharacters(
      candidate.path,
      listVisibleLines(candidate.path, range, lineSource),
      lineSource,
    );
    const previousRange = sizedRanges.at(-1);
    if (characterCount > (previousRange?.characterCount ?? 0)) sizedRanges.push({ ...range, characterCount });
    // The previous range already has all these lines, and a complete definition scores higher than a prefix of one.
    else if (previousRange) previousRange.score += range.score * COMPLETE_RANGE_SCORE_FRACTION;
  }

  let scorePerCharacter = Number.POSITIVE_INFINITY;
  return sizedRanges.map(({ characterCount, ...range }, index) => {
    const costInCharacters =
      characterCount -
      (sizedRanges[index - 1]?.characterCount ?? 0) +
      (index === 0 ? SPAN_OVERHEAD_CHARACTERS : 0);
    // A wider range contains the narrower one, so it must not rank above it.
    scorePerCharacter = Math.min(
      scorePerCharacter,
      range.score / Math.max(costInCharacters, SPAN_OVERHEAD_CHARACTERS),
    );
    return { ...range, candidate, scorePerCharacter };
  });
}

function listVisibleLines(
  path: string,
  { start, end, isWhole }: ScoredRange,
  { getLines, isInDiff, isExcluded }: LineSource,
): number[] {
  const lastLine = Math.min(end, getLines(path).length);
  const lineNumbers: number[] = [];
  for (let line = start; line <= lastLine; line++)
    if ((isWhole || !isInDiff(path, line)) && !isExcluded(path, line)) lineNumbers.push(line);
  return lineNumbers;
}

function countCharacters(path: string, lineNumbers: number[], { getLines }: LineSource): number {
  const sourceLines = getLines(path);
  return lineNumbers.reduce(
    (characterCount, line) => characterCount + (sourceLines[line - 1]?.length ?? 0) + 1,
    0,
  );
}

/** Joins consecutive lines into one span, with the reason of the line that was selected first. */
function joinIntoSpans(path: string, candidatesByLine: Map<number, SnippetCandidate>): ExcerptSpan[] {
  const remainingLines = new Set(candidatesByLine.keys());
  const spans: ExcerptSpan[] = [];
  for (const [line, { reason }] of candidatesByLine) {
    if (!remainingLines.delete(line)) continue;
    const span = { path, start: line, end: line, reason };
    while (remainingLines.delete(span.start - 1)) span.start--;
    while (remainingLines.delete(span.end + 1)) span.end++;
    spans.push(span);
  }
  return spans.toSorted((a, b) => a.start - b.start);
}
