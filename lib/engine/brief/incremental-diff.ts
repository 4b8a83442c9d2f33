import { maskFileChanges } from "#/lib/adapters/secret-scanning/mask-change.ts";
import { type CodeLocation, type FileChange, isDependencyList } from "#/lib/domain/diff/change.ts";
import { computeChangedLineRanges, mergeRanges } from "#/lib/domain/diff/changed-lines.ts";
import { listUncoveredChanges, type ReviewCoverage } from "#/lib/domain/diff/coverage.ts";
import { narrowToLocations } from "#/lib/domain/diff/narrow.ts";
import { findRevertedHunks } from "#/lib/domain/diff/reverted-hunks.ts";
import { findCoveredFile, findUncoveredRanges } from "#/lib/domain/diff/uncovered-lines.ts";
import { createFileLocation } from "#/lib/domain/findings/finding.ts";
import type { IncrementalDiff } from "./render-parts.ts";

/** The coverage of the last complete review, and the diff from its head to the current head. */
export type ReviewBaseline = {
  head: string;
  coverage: ReviewCoverage;
  interdiff: FileChange[];
  hasSameBase: boolean;
};

export async function computeDiffSinceBaseline(
  unmaskedFiles: FileChange[],
  { head, coverage, interdiff, hasSameBase }: ReviewBaseline,
): Promise<IncrementalDiff> {
  const uncoveredFiles = listUncoveredChanges(unmaskedFiles, coverage);
  const revertedFiles = findRevertedHunks(interdiff, coverage, unmaskedFiles);
  const [files, maskedRevertedFiles] = await Promise.all([
    maskFileChanges(uncoveredFiles),
    maskFileChanges(revertedFiles),
  ]);
  // A new base adds lines that belong to no push, and a revert can break any part of the change.
  const canNarrowDiff = hasSameBase && revertedFiles.length === 0;
  const newLines = canNarrowDiff ? findNewLines(uncoveredFiles, interdiff, coverage) : null;
  const push = hasSameBase
    ? {
        previousHead: head,
        files: await maskFileChanges(filterInterdiff(interdiff, [...uncoveredFiles, ...revertedFiles])),
        uncoveredPaths: listUncoveredPaths(uncoveredFiles, interdiff, coverage),
      }
    : undefined;
  return {
    files: newLines ? narrowToLocations(files, newLines) : files,
    revertedFiles: maskedRevertedFiles,
    newLines,
    push,
  };
}

function filterInterdiff(interdiff: FileChange[], files: FileChange[]): FileChange[] {
  const paths = new Set(files.filter((file) => !isDependencyList(file)).map(({ path }) => path));
  return interdiff.filter(({ path }) => paths.has(path));
}

function listUncoveredPaths(
  uncoveredFiles: FileChange[],
  interdiff: FileChange[],
  coverage: ReviewCoverage,
): string[] {
  const interdiffByPath = new Map(interdiff.map((interdiffFile) => [interdiffFile.path, interdiffFile]));
  return uncoveredFiles
    .filter(
      (file) => !findCoveredFile(file, interdiffByPath.get(file.path), filterByConversion(coverage, file)),
    )
    .map(({ path }) => path);
}

function filterByConversion(coverage: ReviewCoverage, file: FileChange): ReviewCoverage {
  return { ...coverage, files: coverage.files.filter(({ conversion }) => conversion === file.conversion) };
}

/**
 * Returns the lines that the push changed, and all other changed lines that are not in `coverage`. The rest can be
 * omitted from the diff. Hunks are too coarse for this, because an added file is a single hunk.
 */
function findNewLines(
  uncoveredFiles: FileChange[],
  interdiff: FileChange[],
  coverage: ReviewCoverage,
): CodeLocation[] {
  const pushedRanges = computeChangedLineRanges(interdiff);
  const interdiffByPath = new Map(interdiff.map((interdiffFile) => [interdiffFile.path, interdiffFile]));
  return uncoveredFiles.flatMap((file): CodeLocation | CodeLocation[] => {
    const { path, hunks } = file;
    // The line numbers of `interdiff` do not apply to a dependency list, which is shown whole whenever it changes.
    if (isDependencyList(file) && hunks[0])
      return { path, side: "head", start: 1, end: hunks[0].newLineCount };
    const interdiffFile = interdiffByPath.get(path);
    const changedRanges = mergeRanges([
      ...(pushedRanges.get(path) ?? []),
      ...findUncoveredRanges(file, interdiffFile, filterByConversion(coverage, file)),
    ]);
    const ranges = hunks.flatMap(({ newStart, newLineCount }) => {
      const hunkSpan = { start: newStart, end: newStart + Math.max(newLineCount - 1, 0) };
      const hunkRanges = changedRanges.filter(
        ({ start, end }) => start <= hunkSpan.end && hunkSpan.start <= end,
      );
      return hunkRanges.length > 0 || (interdiffFile?.status === "renamed" && newLineCount > 0)
        ? hunkRanges
        : [hunkSpan];
    });
    return ranges.length > 0
      ? ranges.map((range): CodeLocation => ({ path, side: "head", ...range }))
      : [createFileLocation(path)];
  });
}
