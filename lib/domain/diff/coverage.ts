import { hash } from "node:crypto";
import { posix } from "node:path";
import { diffArrays } from "diff";
import { type DiffLine, type FileChange, type FileStatus, hasModeChange } from "./change.ts";
import type { TextConversion } from "./conversion.ts";
import { type EditRun, listEditRuns } from "./hunks.ts";
import { isWorkflowPath } from "./workflow-path.ts";

/**
 * The parts of a change that earlier reviews have read, as paths, line numbers and digests, without code. Version 1,
 * stored by release 0.1, identifies a change, but can include lines that were never sent to the model.
 */
export type ReviewCoverage = { version: 1 | 2; files: CoveredFile[] };

export type CoveredFile = {
  path: string;
  oldPath: string;
  status: FileStatus;
  /** The new mode, if the file is added or its mode changes. */
  mode: string | null;
  base: string | null; // The id of the base blob.
  /** The head blob, set only for a binary file, which has no hunks. */
  blob: string | null;
  /** How the text of `runs` was derived from the file. Runs of different conversions are not comparable. */
  conversion?: TextConversion;
  runs: CoveredRun[];
};

export type CoveredRun = [
  identity: string,
  baseLine: number,
  headLine: number,
  addedLineCount: number,
  /** The `computeEditDigest` value of the inverse edit. */
  inverseDigest: string,
  /** Absent in version 1. */
  removedLineCount?: number,
];

/** `files` must be whole files with unmasked hunks, not the output of `splitIntoParts`. */
export function computeCoverage(files: FileChange[]): ReviewCoverage {
  return { version: 2, files: files.map(toCoveredFile) };
}

/**
 * Returns the changes in `files` that are not in `coverage`. A file with only a new path or mode is returned without
 * hunks.
 */
export function listUncoveredChanges(files: FileChange[], coverage: ReviewCoverage): FileChange[] {
  const findCoveredFile = createCoveredFileFinder(coverage);
  return files.flatMap((file) => {
    const currentFile = toCoveredFile(file);
    const coveredFile = findCoveredFile(currentFile);
    if (
      !coveredFile ||
      !isSameFileType(coveredFile.path, currentFile.path) ||
      coveredFile.conversion !== currentFile.conversion
    )
      return file;

    const { addedRunIndexes } = compareRuns(coveredFile, currentFile);
    const unreadHunks = new Set(
      listEditRuns(file.hunks).flatMap((run, index) => (addedRunIndexes.has(index) ? run.hunk : [])),
    );
    return unreadHunks.size > 0 || !hasSameHeader(coveredFile, currentFile)
      ? { ...file, hunks: [...unreadHunks] }
      : [];
  });
}

/**
 * Whether `pathA` and `pathB` have the same extension, and both or neither are workflows. Coverage applies only within
 * one file type.
 */
export function isSameFileType(pathA: string, pathB: string): boolean {
  return posix.extname(pathA) === posix.extname(pathB) && isWorkflowPath(pathA) === isWorkflowPath(pathB);
}

export function isSameChange(firstCoverage: ReviewCoverage, secondCoverage: ReviewCoverage): boolean {
  const findFileInFirstCoverage = createCoveredFileFinder(firstCoverage);
  const isSameFile = (file: CoveredFile): boolean => {
    const otherFile = findFileInFirstCoverage(file);
    if (!otherFile || !hasSameHeader(otherFile, file)) return false;
    const { addedRunIndexes, removedRunIndexes } = compareRuns(otherFile, file);
    return addedRunIndexes.size === 0 && removedRunIndexes.size === 0;
  };
  return firstCoverage.files.length === secondCoverage.files.length && secondCoverage.files.every(isSameFile);
}

/** Finds a file by `oldPath`, which does not change when a later push renames the file. */
export function createCoveredFileFinder({
  files,
}: ReviewCoverage): (file: CoveredFile) => CoveredFile | undefined {
  const filesByOldPath = new Map(files.map((file) => [file.oldPath, file]));
  return ({ oldPath }) => filesByOldPath.get(oldPath);
}

/**
 * Returns the indexes of the runs that are only in `currentFile`, and only in `coveredFile`. The comparison is
 * sensitive to order and duplicates.
 */
export function compareRuns(
  coveredFile: CoveredFile,
  currentFile: CoveredFile,
): { addedRunIndexes: Set<number>; removedRunIndexes: Set<number> } {
  // Base line numbers distinguish identical runs, but are comparable only within one base blob.
  const listRunKeys = ({ runs }: CoveredFile): string[] =>
    runs.map(([identity, baseLine]) =>
      coveredFile.base === currentFile.base ? `${identity}@${baseLine}` : identity,
    );

  const addedRunIndexes = new Set<number>();
  const removedRunIndexes = new Set<number>();
  let coveredIndex = 0;
  let currentIndex = 0;
  for (const { added, removed, count } of diffArrays(listRunKeys(coveredFile), listRunKeys(currentFile))) {
    for (let offset = 0; offset < count; offset++) {
      if (added) addedRunIndexes.add(currentIndex);
      if (removed) removedRunIndexes.add(coveredIndex);
      if (!added) coveredIndex++;
      if (!removed) currentIndex++;
    }
  }
  return { addedRunIndexes, removedRunIndexes };
}

/**
 * Hashes `removedLines` and `addedLines` regardless of line order, because git can shift an edit along repeated lines.
 */
export function computeEditDigest(removedLines: DiffLine[], addedLines: DiffLine[]): string {
  const sortLineTexts = (lines: DiffLine[]): string[] => lines.map(({ text }) => text).sort();
  return computeDigest([sortLineTexts(removedLines), sortLineTexts(addedLines)]).slice(0, 8);
}

function toCoveredFile(file: FileChange): CoveredFile {
  return {
    path: file.path,
    oldPath: file.oldPath,
    status: file.status,
    mode: file.status === "added" || hasModeChange(file) ? file.newMode : null,
    base: file.oldBlob,
    blob: file.isBinary ? (file.newBlob ?? null) : null,
    ...(file.conversion && { conversion: file.conversion }),
    runs: listEditRuns(file.hunks).map((run) => [
      computeRunIdentity(file, run),
      run.oldStart,
      run.newStart,
      run.addedLines.length,
      computeEditDigest(run.addedLines, run.removedLines),
      run.removedLines.length,
    ]),
  };
}

/**
 * Hashes a run together with `precedingLine` and `followingLine`, because git merges cleanly only if those lines are
 * unchanged.
 */
function computeRunIdentity(
  file: FileChange,
  { precedingLine, removedLines, addedLines, followingLine }: EditRun,
): string {
  const toExactText = (line: DiffLine): string => (line.hasNoFinalNewline ? line.text : `${line.text}\n`);
  // All invalid UTF-8 bytes decode to U+FFFD, so only the blob id shows whether they changed.
  const isLossy = addedLines.some(({ text }) => text.includes("\uFFFD"));
  return computeDigest([
    precedingLine?.text,
    removedLines.map(toExactText),
    addedLines.map(toExactText),
    followingLine?.text,
    isLossy && file.newBlob,
  ]);
}

function hasSameHeader(firstFile: CoveredFile, secondFile: CoveredFile): boolean {
  return (
    firstFile.path === secondFile.path &&
    firstFile.status === secondFile.status &&
    firstFile.mode === secondFile.mode &&
    firstFile.blob === secondFile.blob &&
    firstFile.conversion === secondFile.conversion
  );
}

/** Hashes `value` to 192 bits to resist deliberate collisions, since the author controls both inputs. */
function computeDigest(value: unknown): string {
  return hash("sha256", JSON.stringify(value), "base64url").slice(0, 32);
}
