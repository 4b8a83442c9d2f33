import type { DiffLine, Hunk } from "./change.ts";

/** Consecutive added and removed lines. Unlike a hunk, a run does not depend on nearby edits. */
export type EditRun = {
  hunk: Hunk;
  removedLines: DiffLine[];
  addedLines: DiffLine[];
  /** On a side where the run has no lines, the number of the line that follows it. */
  oldStart: number;
  newStart: number;
  /** The adjacent context lines. Undefined at the start or end of the file. */
  precedingLine: DiffLine | undefined;
  followingLine: DiffLine | undefined;
};

export function listEditRuns(hunks: Hunk[]): EditRun[] {
  return hunks.flatMap((hunk) => {
    const runs: EditRun[] = [];
    let [oldStart, newStart] = getFirstLineNumbers(hunk);
    let run: EditRun | undefined;

    for (const [index, line] of hunk.lines.entries()) {
      if (line.kind === "context") {
        if (run) run.followingLine = line;
        run = undefined;
      } else {
        if (!run) {
          run = {
            hunk,
            removedLines: [],
            addedLines: [],
            oldStart,
            newStart,
            precedingLine: hunk.lines[index - 1],
            followingLine: undefined,
          };
          runs.push(run);
        }
        (line.kind === "added" ? run.addedLines : run.removedLines).push(line);
      }
      if (line.kind !== "added") oldStart++;
      if (line.kind !== "removed") newStart++;
    }
    return runs;
  });
}

/** Returns one hunk per group. The concatenation of `lineGroups` must equal `hunk.lines`. */
export function partitionHunk(hunk: Hunk, lineGroups: DiffLine[][]): Hunk[] {
  let [nextOldNumber, nextNewNumber] = getFirstLineNumbers(hunk);
  return lineGroups.map((lines) => {
    const oldLineCount = lines.filter((line) => line.kind !== "added" && !line.isContinuation).length;
    const newLineCount = lines.filter((line) => line.kind !== "removed" && !line.isContinuation).length;
    const oldStart = oldLineCount > 0 ? nextOldNumber : nextOldNumber - 1;
    const newStart = newLineCount > 0 ? nextNewNumber : nextNewNumber - 1;
    nextOldNumber += oldLineCount;
    nextNewNumber += newLineCount;
    return { oldStart, oldLineCount, newStart, newLineCount, lines };
  });
}

/**
 * Returns `oldStart` and `newStart`, plus 1 for an empty side, whose start in git's hunk header is the preceding line.
 */
function getFirstLineNumbers({ oldStart, oldLineCount, newStart, newLineCount }: Hunk): [number, number] {
  return [oldLineCount > 0 ? oldStart : oldStart + 1, newLineCount > 0 ? newStart : newStart + 1];
}
