import { type DiffLine, type FileChange, type Hunk, hasModeChange, isDependencyList } from "./change.ts";
import {
  type CoveredFile,
  type CoveredRun,
  compareRuns,
  computeCoverage,
  computeEditDigest,
  createCoveredFileFinder,
  listUncoveredChanges,
  type ReviewCoverage,
} from "./coverage.ts";
import { type EditRun, listEditRuns, partitionHunk } from "./hunks.ts";

/**
 * Returns the hunks of `interdiff` that revert edits in `coverage`. A revert does not appear in `files`, the current
 * change, although it can remove a guard that an earlier review relied on. `interdiff` must start at the head of
 * `coverage`. Removed lines in the result have that head's line numbers.
 */
export function findRevertedHunks(
  interdiff: FileChange[],
  coverage: ReviewCoverage,
  files: FileChange[],
): FileChange[] {
  const coveredFilesByPath = new Map(coverage.files.map((file) => [file.path, file]));
  const findCurrentFile = createCoveredFileFinder(computeCoverage(files));
  const unreadHunksByPath = new Map(
    listUncoveredChanges(files, coverage).map((file) => [file.path, file.hunks]),
  );

  return interdiff.flatMap((interdiffFile) => {
    const coveredFile = coveredFilesByPath.get(interdiffFile.oldPath);
    if (!coveredFile) return [];
    const currentFile = findCurrentFile(coveredFile);
    // A dependency list that is still in the change is included in full as an uncovered change.
    if (coveredFile.conversion === "dependency_list")
      return !currentFile && isDependencyList(interdiffFile) ? interdiffFile : [];
    const removedRuns = currentFile
      ? [...compareRuns(coveredFile, currentFile).removedRunIndexes].flatMap((index) =>
          coveredFile.runs.slice(index, index + 1),
        )
      : coveredFile.runs;
    const unreadHunks = unreadHunksByPath.get(interdiffFile.path) ?? [];

    const isUnreadRevert = (run: EditRun): boolean =>
      isRevertOfAnyRun(run, removedRuns) && !unreadHunks.some((hunk) => containsRun(hunk, run));
    const hunks = interdiffFile.hunks.flatMap((hunk) => filterRuns(hunk, isUnreadRevert));
    return hunks.length > 0 || (!currentFile && isHeaderReverted(interdiffFile, coveredFile))
      ? { ...interdiffFile, hunks }
      : [];
  });
}

function isRevertOfAnyRun(run: EditRun, removedRuns: CoveredRun[]): boolean {
  const editDigest = computeEditDigest(run.removedLines, run.addedLines);
  const endLineNumber = run.oldStart + run.removedLines.length;
  return removedRuns.some(([, , headLine, addedLineCount, inverseDigest]) => {
    if (inverseDigest === editDigest) return true;
    if (addedLineCount > 0)
      return Math.max(run.oldStart, headLine) < Math.min(endLineNumber, headLine + addedLineCount);
    return run.addedLines.length > 0 && run.oldStart <= headLine && headLine <= endLineNumber;
  });
}

function isHeaderReverted(interdiffFile: FileChange, coveredFile: CoveredFile): boolean {
  if (coveredFile.status === "added") return interdiffFile.status === "deleted";
  if (coveredFile.status === "deleted") return interdiffFile.status === "added";
  const isRenamedBack = interdiffFile.status === "renamed" && interdiffFile.path === coveredFile.oldPath;
  return isRenamedBack || (coveredFile.mode !== null && hasModeChange(interdiffFile));
}

/**
 * Whether `hunk` contains the run at `newStart`. A removal is contained only if it lies between two lines of `hunk`, or
 * at the start or end of the file.
 */
function containsRun(hunk: Hunk, { newStart, addedLines, precedingLine, followingLine }: EditRun): boolean {
  const firstLineNumber = addedLines.length === 0 && precedingLine ? newStart - 1 : newStart;
  const lastLineNumber =
    addedLines.length === 0 && followingLine ? newStart : newStart + addedLines.length - 1;
  return (
    hunk.newLineCount === 0 ||
    (hunk.newStart <= firstLineNumber && lastLineNumber < hunk.newStart + hunk.newLineCount)
  );
}

/**
 * Removes the runs that fail `shouldRetainRun`. After a rebase, one hunk can contain edits of the base and of the
 * author.
 */
function filterRuns(hunk: Hunk, shouldRetainRun: (run: EditRun) => boolean): Hunk[] {
  const excludedLines = new Set(
    listEditRuns([hunk]).flatMap((run) =>
      shouldRetainRun(run) ? [] : [...run.removedLines, ...run.addedLines],
    ),
  );

  const lineGroups: DiffLine[][] = [];
  let previousLine: DiffLine | undefined;
  for (const line of hunk.lines) {
    if (!previousLine || excludedLines.has(previousLine) !== excludedLines.has(line)) lineGroups.push([]);
    lineGroups.at(-1)?.push(line);
    previousLine = line;
  }
  return partitionHunk(hunk, lineGroups).filter(({ lines }) =>
    lines.some((line) => line.kind !== "context" && !excludedLines.has(line)),
  );
}
