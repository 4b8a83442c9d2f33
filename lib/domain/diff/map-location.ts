import type { CodeLocation, FileChange } from "./change.ts";
import { type EditRun, listEditRuns } from "./hunks.ts";

export type MappedLocation = {
  location: CodeLocation;
  /** A line in the range was changed, moved or removed, or a line was inserted into the range. */
  isTouched: boolean;
  isFileDeleted: boolean;
};

/** Shorter text, such as a single brace, causes false matches at other locations. */
const MIN_MOVED_CHARS = 20;

/** Maps `location` from the old head to the new head. `interdiff` is the diff between the two heads. */
export function mapLocation(interdiff: FileChange[], location: CodeLocation): MappedLocation {
  const file = interdiff.find(({ oldPath }) => oldPath === location.path);
  if (!file) return { location, isTouched: false, isFileDeleted: false };
  if (file.status === "deleted") return { location, isTouched: true, isFileDeleted: true };

  const { path } = file;
  // `interdiff` cannot map base line numbers or a file-level location (`start` is 0), so any edit of the file sets
  // `isTouched`.
  if (location.side === "base" || location.start === 0) {
    return { location: { ...location, path }, isTouched: file.hunks.length > 0, isFileDeleted: false };
  }

  const runs = listEditRuns(file.hunks);
  const isTouched = runs.some((run) => run.oldStart <= location.end && location.start < getOldEndLine(run));
  const movedLocation = isTouched ? findMovedLocation(interdiff, runs, location) : null;
  return {
    location: movedLocation ?? { ...shiftLocation(runs, location), path },
    isTouched,
    isFileDeleted: false,
  };
}

function shiftLocation(runs: EditRun[], location: CodeLocation): CodeLocation {
  const [start] = mapLine(runs, location.start);
  const [, end] = mapLine(runs, location.end);
  if (start <= end) return { ...location, start, end };

  // All lines were removed without replacement. Use the next line, or the last line at the end of the file.
  const isAtEnd = runs.some((run) => run.newStart === start && !run.followingLine);
  const line = Math.max(isAtEnd ? start - 1 : start, 1);
  return { ...location, start: line, end: line };
}

/** Returns the new first and last line number for `line`. The range is empty for a removed line. */
function mapLine(runs: EditRun[], line: number): [number, number] {
  const run = runs.findLast(({ oldStart }) => oldStart <= line);
  if (!run) return [line, line];

  const newEnd = run.newStart + run.addedLines.length;
  if (line < getOldEndLine(run) && run.addedLines.length !== run.removedLines.length)
    return [run.newStart, newEnd - 1];
  const shiftedLine = line - getOldEndLine(run) + newEnd;
  return [shiftedLine, shiftedLine];
}

/**
 * Returns the location where `interdiff` adds the removed lines `start` to `end` again, ignoring indentation. Null
 * unless it is unique.
 */
function findMovedLocation(
  interdiff: FileChange[],
  runs: EditRun[],
  { start, end }: CodeLocation,
): CodeLocation | null {
  const sourceRun = runs.find((run) => run.oldStart <= start && end < getOldEndLine(run));
  if (!sourceRun) return null;
  const removedTexts = sourceRun.removedLines
    .slice(start - sourceRun.oldStart, end - sourceRun.oldStart + 1)
    .map(({ text }) => text.trim());
  if (removedTexts.join("").length < MIN_MOVED_CHARS) return null;

  const matchingLocations = interdiff.flatMap(({ path, hunks }) =>
    listEditRuns(hunks).flatMap(({ addedLines, newStart }) =>
      addedLines.flatMap((_, index): CodeLocation[] =>
        removedTexts.every((text, offset) => addedLines[index + offset]?.text.trim() === text)
          ? [{ path, side: "head", start: newStart + index, end: newStart + index + end - start }]
          : [],
      ),
    ),
  );
  return matchingLocations.length === 1 ? (matchingLocations[0] ?? null) : null;
}

function getOldEndLine({ oldStart, removedLines }: EditRun): number {
  return oldStart + removedLines.length;
}
