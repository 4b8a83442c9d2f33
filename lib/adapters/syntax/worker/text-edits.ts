import { Edit, type Point } from "web-tree-sitter";

/** A line index in the old text, and one in the new text. */
type LinePair = [oldIndex: number, newIndex: number];

/**
 * Returns edits that turn `oldText` into `newText` when they are applied in order. They replace whole lines, and are
 * not minimal: a minimal diff takes quadratic time, and a larger edit only makes the parser reuse less.
 */
export function computeTextEdits(oldText: string, newText: string): Edit[] {
  const [oldLines, newLines] = [splitLines(oldText), splitLines(newText)];
  const indexesByLine = indexUniqueLines(newLines);
  const edits: Edit[] = [];
  let [oldIndex, newIndex, offset] = [0, 0, 0];
  while (oldIndex < oldLines.length || newIndex < newLines.length) {
    if (oldLines[oldIndex] === newLines[newIndex]) {
      offset += newLines[newIndex++]?.length ?? 0;
      oldIndex++;
      continue;
    }
    let [oldEnd, newEnd] = findNextMatch(oldLines, indexesByLine, [oldIndex, newIndex]) ?? [
      oldLines.length,
      newLines.length,
    ];
    const [nextOldIndex, nextNewIndex] = [oldEnd, newEnd];
    while (oldEnd > oldIndex && newEnd > newIndex && oldLines[oldEnd - 1] === newLines[newEnd - 1]) {
      oldEnd--;
      newEnd--;
    }
    const [removedLines, addedLines] = [oldLines.slice(oldIndex, oldEnd), newLines.slice(newIndex, newEnd)];
    edits.push(
      new Edit({
        startIndex: offset,
        oldEndIndex: offset + countCharacters(removedLines),
        newEndIndex: offset + countCharacters(addedLines),
        startPosition: { row: newIndex, column: 0 },
        oldEndPosition: computeEndPosition(newIndex, removedLines),
        newEndPosition: computeEndPosition(newIndex, addedLines),
      }),
    );
    offset += countCharacters(newLines.slice(newIndex, nextNewIndex));
    [oldIndex, newIndex] = [nextOldIndex, nextNewIndex];
  }
  return edits;
}

/** Splits `text` into lines, each with its trailing line feed. */
function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Maps each line to its index, or to -1 if it is repeated. */
function indexUniqueLines(lines: string[]): Map<string, number> {
  const indexesByLine = new Map<string, number>();
  for (const [index, line] of lines.entries()) indexesByLine.set(line, indexesByLine.has(line) ? -1 : index);
  return indexesByLine;
}

/** Returns the pair of equal lines, unique in the new text, that is reached by skipping the fewest lines. */
function findNextMatch(
  oldLines: string[],
  indexesByLine: Map<string, number>,
  [oldStart, newStart]: LinePair,
): LinePair | undefined {
  let match: LinePair | undefined;
  let minSkippedLineCount = Number.POSITIVE_INFINITY;
  for (
    let oldIndex = oldStart;
    oldIndex < Math.min(oldLines.length, oldStart + minSkippedLineCount);
    oldIndex++
  ) {
    const newIndex = indexesByLine.get(oldLines[oldIndex] ?? "") ?? -1;
    const skippedLineCount = oldIndex - oldStart + newIndex - newStart;
    if (newIndex >= newStart && skippedLineCount < minSkippedLineCount)
      [match, minSkippedLineCount] = [[oldIndex, newIndex], skippedLineCount];
  }
  return match;
}

function countCharacters(lines: string[]): number {
  return lines.reduce((characterCount, line) => characterCount + line.length, 0);
}

function computeEndPosition(startRow: number, lines: string[]): Point {
  const lastLine = lines.at(-1) ?? "\n";
  const row = startRow + lines.length;
  return lastLine.endsWith("\n") ? { row, column: 0 } : { row: row - 1, column: lastLine.length };
}
