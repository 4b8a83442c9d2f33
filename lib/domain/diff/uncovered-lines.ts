import type { FileChange } from "./change.ts";
import { getRunLineRanges, type LineRange } from "./changed-lines.ts";
import { type CoveredFile, isSameFileType, type ReviewCoverage } from "./coverage.ts";
import { listEditRuns } from "./hunks.ts";

/**
 * The head line ranges of the changed lines of `file` that `coverage` does not include. A removal is represented by
 * the adjacent lines. `interdiffFile` is the file's diff from the head of `coverage` to the current head, if any.
 */
export function findUncoveredRanges(
  file: FileChange,
  interdiffFile: FileChange | undefined,
  coverage: ReviewCoverage,
): LineRange[] {
  const coveredFile = findCoveredFile(file, interdiffFile, coverage);
  const addedLineNumbers = coveredFile ? mapAddedLineNumbers(coveredFile, interdiffFile) : new Set<number>();
  // Base line numbers identify the same lines only within one base blob.
  const removedLineNumbers = new Set(
    coveredFile?.base === file.oldBlob ? listRemovedLineNumbers(coveredFile) : [],
  );

  return listEditRuns(file.hunks).flatMap((run) => {
    const uncoveredLineNumbers = run.addedLines
      .map((_, index) => run.newStart + index)
      .filter((lineNumber) => !addedLineNumbers.has(lineNumber));
    const ranges = uncoveredLineNumbers.map((lineNumber) => ({ start: lineNumber, end: lineNumber }));
    if (run.removedLines.every((_, index) => removedLineNumbers.has(run.oldStart + index))) return ranges;
    const removalRange = run.addedLines.length > 0 ? undefined : getRunLineRanges(run)[0];
    return [removalRange ?? { start: run.newStart, end: run.newStart }, ...ranges];
  });
}

/**
 * The entry of `coverage` whose lines can be mapped to `file`. Undefined for a dependency list, or if no entry has
 * the same path and file type.
 */
export function findCoveredFile(
  file: FileChange,
  interdiffFile: FileChange | undefined,
  coverage: ReviewCoverage,
): CoveredFile | undefined {
  const previousPath = interdiffFile?.oldPath ?? file.path;
  // The line numbers of a dependency list differ from those of `interdiffFile`, so its lines cannot be mapped.
  const candidates = file.conversion === "dependency_list" ? [] : coverage.files;
  return candidates.find(({ path }) => path === previousPath && isSameFileType(path, file.path));
}

/** The current line numbers of the added lines of `coveredFile` that `interdiffFile` leaves unchanged. */
function mapAddedLineNumbers(coveredFile: CoveredFile, interdiffFile: FileChange | undefined): Set<number> {
  const mappedLineNumbers = new Set<number>();
  if (interdiffFile?.isBinary) return mappedLineNumbers;
  const editRuns = listEditRuns(interdiffFile?.hunks ?? []).values();
  let editRun = editRuns.next().value;
  let offset = 0;
  for (const lineNumber of coveredFile.runs.flatMap(([, , headLine, addedLineCount]) =>
    listLineNumbers(headLine, addedLineCount),
  )) {
    while (editRun && editRun.oldStart + editRun.removedLines.length <= lineNumber) {
      offset += editRun.addedLines.length - editRun.removedLines.length;
      editRun = editRuns.next().value;
    }
    if (!editRun || lineNumber < editRun.oldStart) mappedLineNumbers.add(lineNumber + offset);
  }
  return mappedLineNumbers;
}

function listRemovedLineNumbers({ runs }: CoveredFile): number[] {
  return runs.flatMap(([, baseLine, , , , removedLineCount = 0]) =>
    listLineNumbers(baseLine, removedLineCount),
  );
}

function listLineNumbers(startLine: number, lineCount: number): number[] {
  return Array.from({ length: lineCount }, (_, index) => startLine + index);
}
