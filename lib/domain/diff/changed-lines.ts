import type { FileChange } from "./change.ts";
import { type EditRun, listEditRuns } from "./hunks.ts";

export type LineRange = { start: number; end: number };

/** Returns, by path, the head line ranges that `interdiff` adds or that are adjacent to a removal. */
export function computeChangedLineRanges(interdiff: FileChange[]): Map<string, LineRange[]> {
  const rangesByPath = new Map<string, LineRange[]>();
  for (const { path, hunks } of interdiff) {
    const ranges = mergeRanges(listEditRuns(hunks).flatMap(getRunLineRanges));
    if (ranges.length > 0) rangesByPath.set(path, ranges);
  }
  return rangesByPath;
}

/** Sorts `ranges`, and merges those that overlap or are adjacent. */
export function mergeRanges(ranges: LineRange[]): LineRange[] {
  const mergedRanges: LineRange[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const lastRange = mergedRanges.at(-1);
    if (lastRange && start <= lastRange.end + 1) lastRange.end = Math.max(lastRange.end, end);
    else mergedRanges.push({ start, end });
  }
  return mergedRanges;
}

export function getRunLineRanges({
  newStart,
  addedLines,
  precedingLine,
  followingLine,
}: EditRun): LineRange[] {
  if (addedLines.length > 0) return [{ start: newStart, end: newStart + addedLines.length - 1 }];
  if (!precedingLine && !followingLine) return [];
  return [{ start: precedingLine ? newStart - 1 : newStart, end: followingLine ? newStart : newStart - 1 }];
}
