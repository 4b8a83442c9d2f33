import type { CodeDefinition, LineSpan } from "#/lib/adapters/syntax/types.ts";
import { findLeadingLine } from "./leading-lines.ts";
import {
  DEFINITION_WINDOWS,
  MAX_SITE_WINDOW_SCORE,
  MAX_WHOLE_LINES,
  SITE_WINDOWS,
  WHOLE_DEFINITION_WEIGHTS,
} from "./weights.ts";

/** A range of head lines selected for the brief, with the reason for its selection. */
export type ExcerptSpan = LineSpan & { path: string; reason: string };

/** A range with `isWhole` is one contiguous excerpt, so it repeats the lines that the diff shows. */
export type ScoredRange = LineSpan & { score: number; isWhole?: boolean };

/**
 * A possibly relevant location. `ranges` are nested ranges, narrowest first. The `score` of each is its increment
 * over the previous one, on the scale of weights.ts.
 */
export type SnippetCandidate = {
  path: string;
  reason: string;
  /** The location's relevance score, independent of its size. */
  relevance: number;
  ranges: ScoredRange[];
  /** The candidate is omitted unless it has this many lines of code outside the diff. Defaults to 1. */
  minLinesOutsideDiff?: number;
};

const MAX_HEADER_LINES = 5;

/**
 * Returns the full range of a short `definition`, with its doc comment and decorators, or else increasingly long
 * prefixes.
 */
export function buildDefinitionRanges(
  definition: CodeDefinition,
  sourceLines: string[],
  score: number,
): ScoredRange[] {
  const { kind, start, end, nameLine, headerEnd } = definition;
  if (end - start < MAX_WHOLE_LINES[kind])
    return [
      buildWholeRange(
        { start: findLeadingLine(sourceLines, start), end },
        score * WHOLE_DEFINITION_WEIGHTS.factor,
      ),
    ];
  // The first members of a long type or table are rarely those that the change uses.
  if (kind !== "function") return [];
  const lastHeaderLine = Math.min(headerEnd, nameLine + MAX_HEADER_LINES - 1);
  return DEFINITION_WINDOWS.map(({ lineCount, scoreFraction }) => ({
    start: nameLine,
    end: Math.min(end, lastHeaderLine + lineCount),
    score: score * scoreFraction,
  }));
}

/**
 * Scales `score` by the square root of the line count from `start` to `end`, so that short definitions do not displace
 * every long one.
 */
export function buildWholeRange({ start, end }: LineSpan, score: number): ScoredRange {
  const lineCount = Math.max(end - start + 1, WHOLE_DEFINITION_WEIGHTS.minLineCount);
  return {
    start,
    end,
    isWhole: true,
    score: score * Math.sqrt(lineCount / WHOLE_DEFINITION_WEIGHTS.referenceLineCount),
  };
}

/** Returns `siteRange`, then wider ranges around it that stay inside `enclosingRange`. */
export function buildSiteRanges(siteRange: LineSpan, enclosingRange: LineSpan, score: number): ScoredRange[] {
  const expandRange = (radiusLines: number, scoreFraction: number): ScoredRange => ({
    start: Math.max(siteRange.start - radiusLines, enclosingRange.start),
    end: Math.min(siteRange.end + radiusLines, enclosingRange.end),
    score: Math.min(score, MAX_SITE_WINDOW_SCORE) * scoreFraction,
  });
  const [narrowestWindow, ...widerWindows] = SITE_WINDOWS.map(({ radiusLines, scoreFraction }) =>
    expandRange(radiusLines, scoreFraction),
  );
  // A site is included without context lines only if `score` exceeds `MAX_SITE_WINDOW_SCORE`.
  return narrowestWindow && score <= MAX_SITE_WINDOW_SCORE
    ? [{ ...narrowestWindow, score: narrowestWindow.score + score }, ...widerWindows]
    : [{ ...expandRange(0, 0), score }, ...(narrowestWindow ? [narrowestWindow] : []), ...widerWindows];
}

export function sortByScore<Item extends { score: number }>(items: Item[]): Item[] {
  return items.toSorted((a, b) => b.score - a.score);
}
