export type MarkdownSegment =
  { kind: "text"; text: string } | { kind: "code"; text: string; language: string };

/** A run of backticks, including the indentation and info string of a fence. */
type BacktickDelimiter = {
  start: number;
  end: number;
  backtickCount: number;
  language: string;
  canClose: boolean;
};

const FENCE_LINE_PATTERN = /(?<![^\n])[ \t]*(`{3,})(?!`)([^`\n]*)(?:\n|$)/g;

export function splitAtFences(text: string): MarkdownSegment[] {
  const delimiters = [...text.matchAll(FENCE_LINE_PATTERN)].map(
    ({ 0: matchedText, 1: backticks = "", 2: infoString = "", index }) => ({
      start: index,
      end: index + matchedText.length,
      backtickCount: backticks.length,
      language: /^[\w+#-]*/.exec(infoString)?.[0] ?? "",
      canClose: infoString.trim() === "",
    }),
  );
  return splitAtDelimiters(text, delimiters);
}

export function splitAtCodeSpans(line: string): MarkdownSegment[] {
  const delimiters = [...line.matchAll(/`+/g)].map(({ 0: backticks, index }) => ({
    start: index,
    end: index + backticks.length,
    backtickCount: backticks.length,
    language: "",
    canClose: true,
  }));
  return splitAtDelimiters(line, delimiters);
}

/** Splits `text` into text and code segments at `delimiters`. An unclosed delimiter is treated as text. */
function splitAtDelimiters(text: string, delimiters: BacktickDelimiter[]): MarkdownSegment[] {
  const closingByOpeningDelimiter = matchClosingDelimiters(delimiters);
  const segments: MarkdownSegment[] = [];
  let offset = 0;
  for (const openingDelimiter of delimiters) {
    const closingDelimiter = closingByOpeningDelimiter.get(openingDelimiter);
    if (!closingDelimiter || openingDelimiter.start < offset) continue;
    segments.push(
      { kind: "text", text: text.slice(offset, openingDelimiter.start) },
      {
        kind: "code",
        text: text.slice(openingDelimiter.end, closingDelimiter.start),
        language: openingDelimiter.language,
      },
    );
    offset = closingDelimiter.end;
  }
  return [...segments, { kind: "text", text: text.slice(offset) }];
}

/**
 * Pairs `delimiters` in one reverse pass. A forward search from each opening delimiter is quadratic if many are
 * unclosed.
 */
function matchClosingDelimiters(
  delimiters: BacktickDelimiter[],
): Map<BacktickDelimiter, BacktickDelimiter | undefined> {
  const closingByOpeningDelimiter = new Map<BacktickDelimiter, BacktickDelimiter | undefined>();
  const nextClosingDelimiterByLength = new Map<number, BacktickDelimiter>();
  for (const delimiter of delimiters.toReversed()) {
    closingByOpeningDelimiter.set(delimiter, nextClosingDelimiterByLength.get(delimiter.backtickCount));
    if (delimiter.canClose) nextClosingDelimiterByLength.set(delimiter.backtickCount, delimiter);
  }
  return closingByOpeningDelimiter;
}
