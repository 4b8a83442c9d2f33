import type { DiffLine, FileChange, Hunk } from "./change.ts";
import { partitionHunk } from "./hunks.ts";
import { escapeInvisibleCharacters, renderFile, renderHeader, renderLine } from "./render.ts";

const FILE_SEPARATOR_LENGTH = "\n\n".length;
const HUNK_HEADER_LENGTH = "\n@@".length;
/** The minimum size of a chunk of a split line. It takes precedence over `maxChars`. */
const MIN_CHUNK_CHARS = 40;

/** Splits `files` into the fewest parts of at most `maxChars`, in path order. A larger file spans several parts. */
export function splitIntoParts(files: FileChange[], maxChars: number): FileChange[][] {
  const lengthsByFile = new Map<FileChange, number>();
  const measureFile = (file: FileChange): number =>
    lengthsByFile.getOrInsertComputed(file, () => renderFile(file).length);
  const fileSlices = files
    .toSorted((a, b) => Number(a.path > b.path) - Number(a.path < b.path))
    .flatMap((file) => (measureFile(file) <= maxChars ? file : splitFile(file, maxChars)));
  return partitionEvenly(
    fileSlices,
    (file) => measureFile(file) + FILE_SEPARATOR_LENGTH,
    maxChars + FILE_SEPARATOR_LENGTH,
  );
}

function splitFile(file: FileChange, maxChars: number): FileChange[] {
  if (file.hunks.length === 0) return [file];
  const maxBodyChars = maxChars - renderHeader(file, true).length;
  const hunks = file.hunks.flatMap((hunk) => splitHunk(hunk, maxBodyChars - HUNK_HEADER_LENGTH));
  return partitionEvenly(hunks, measureHunk, maxBodyChars).map((group) => ({ ...file, hunks: group }));
}

function splitHunk(hunk: Hunk, maxChars: number): Hunk[] {
  const lines = hunk.lines.flatMap((line) => splitLine(line, maxChars));
  return partitionHunk(hunk, partitionEvenly(lines, measureLine, maxChars));
}

function splitLine(line: DiffLine, maxChars: number): DiffLine[] {
  if (measureLine(line) <= maxChars || line.text === "") return [line];
  const maxTextChars = Math.max(
    maxChars - measureLine({ ...line, text: "", isContinuation: true }),
    MIN_CHUNK_CHARS,
  );
  const chunks = partitionEvenly(
    [...line.text],
    (char) => escapeInvisibleCharacters(char).length,
    maxTextChars,
  );
  const { hasNoFinalNewline, ...terminatedLine } = line;
  return chunks.map((chars, index) => ({
    ...(index === chunks.length - 1 ? line : terminatedLine),
    text: chars.join(""),
    ...(index > 0 && { isContinuation: true }),
  }));
}

function measureHunk({ lines }: Hunk): number {
  return lines.reduce((totalLength, line) => totalLength + measureLine(line), HUNK_HEADER_LENGTH);
}

function measureLine(line: DiffLine): number {
  return renderLine(line).length + 1;
}

/** Partitions `items` in order into the fewest groups, and minimizes the size of the largest group. */
function partitionEvenly<T>(items: T[], measureItem: (item: T) => number, maxGroupSize: number): T[][] {
  const sizes = items.map(measureItem);
  const minGroupCount = computeGroupStarts(sizes, maxGroupSize).length;

  let lowerBound = 0;
  let upperBound = maxGroupSize;
  while (minGroupCount > 1 && upperBound - lowerBound > 1) {
    const midpoint = Math.floor((lowerBound + upperBound) / 2);
    if (computeGroupStarts(sizes, midpoint).length > minGroupCount) lowerBound = midpoint;
    else upperBound = midpoint;
  }
  return computeGroupStarts(sizes, upperBound).map((start, index, startIndexes) =>
    items.slice(start, startIndexes[index + 1]),
  );
}

function computeGroupStarts(sizes: number[], maxGroupSize: number): number[] {
  const startIndexes: number[] = [];
  let usedSize = 0;
  sizes.forEach((size, index) => {
    if (index === 0 || usedSize + size > maxGroupSize) {
      startIndexes.push(index);
      usedSize = 0;
    }
    usedSize += size;
  });
  return startIndexes;
}
