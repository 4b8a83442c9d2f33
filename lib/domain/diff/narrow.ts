import type { CodeLocation, DiffLine, FileChange, Hunk } from "./change.ts";
import { partitionHunk } from "./hunks.ts";

const CONTEXT_LINE_COUNT = 20;

/** Narrows each hunk to the lines within `CONTEXT_LINE_COUNT` of the head `locations`. */
export function narrowToLocations(files: FileChange[], locations: CodeLocation[]): FileChange[] {
  return files.map((file) => {
    const fileLocations = locations.filter(({ path }) => path === file.path);
    const isNearLocation = (lineNumber: number): boolean =>
      fileLocations.some(
        ({ start, end }) =>
          start - CONTEXT_LINE_COUNT <= lineNumber && lineNumber <= end + CONTEXT_LINE_COUNT,
      );
    return { ...file, hunks: file.hunks.flatMap((hunk) => narrowHunk(hunk, isNearLocation)) };
  });
}

/**
 * Narrows `hunk` to the lines that satisfy `isNearLocation`. A removed line uses the number of the preceding head line.
 * A hunk with no matching line is returned whole.
 */
function narrowHunk(hunk: Hunk, isNearLocation: (lineNumber: number) => boolean): Hunk[] {
  const lineGroups: { isNearLocation: boolean; lines: DiffLine[] }[] = [];
  let lineNumber = hunk.newStart;
  for (const line of hunk.lines) {
    lineNumber = line.newNumber ?? lineNumber;
    const lastGroup = lineGroups.at(-1);
    if (lastGroup?.isNearLocation === isNearLocation(lineNumber)) lastGroup.lines.push(line);
    else lineGroups.push({ isNearLocation: isNearLocation(lineNumber), lines: [line] });
  }
  const narrowedHunks = partitionHunk(
    hunk,
    lineGroups.map(({ lines }) => lines),
  ).filter((_, index) => lineGroups[index]?.isNearLocation);
  return narrowedHunks.length > 0 ? narrowedHunks : [hunk];
}
