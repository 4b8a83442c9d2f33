import type { FileChange } from "./change.ts";

/**
 * Whether `laterDiff` changes anything at or next to an edit of `earlierDiff`, which must end at the commit
 * where `laterDiff` starts. It compares hunks with their context lines, because git can shift an edit along equal lines.
 */
export function hasOverlappingEdits(earlierDiff: FileChange[], laterDiff: FileChange[]): boolean {
  const earlierFilesByPath = new Map(earlierDiff.map((file) => [file.path, file]));
  return laterDiff.some((laterFile) => {
    const earlierFile = earlierFilesByPath.get(laterFile.oldPath);
    if (!earlierFile) return false;
    if (laterFile.status !== "modified" || laterFile.hunks.length === 0 || earlierFile.hunks.length === 0)
      return true;
    return laterFile.hunks.some(({ oldStart, oldLineCount }) =>
      earlierFile.hunks.some(
        ({ newStart, newLineCount }) =>
          oldStart <= newStart + newLineCount && newStart <= oldStart + oldLineCount,
      ),
    );
  });
}
