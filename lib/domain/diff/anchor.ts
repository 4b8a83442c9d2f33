import { type CodeLocation, type FileChange, type Hunk, hasComputedHunks, hasTypeChange } from "./change.ts";

export type CommentAnchor = { path: string; side: "LEFT" | "RIGHT"; line: number; startLine: number | null };

/** GitHub's limits on one file's diff. A larger diff accepts no inline comments. */
const MAX_DIFF_BYTES = 500_000;
const MAX_DIFF_LINES = 20_000;

/**
 * Returns the anchor for lines `start` to `end` of `path`, or null unless `files` guarantees that it is valid, because
 * GitHub rejects the whole review for one invalid anchor.
 */
export function findCommentAnchor(
  files: FileChange[],
  { path, side, start, end }: CodeLocation,
): CommentAnchor | null {
  const file =
    files.find((candidate) => candidate.path === path) ??
    files.find((candidate) => side === "base" && candidate.oldPath === path);
  if (!file || start > end || !isDiffVisibleOnGitHub(file)) return null;

  const containsLine = ({ lines }: Hunk, lineNumber: number): boolean =>
    lines.some((line) =>
      side === "head"
        ? line.newNumber === lineNumber
        : line.kind === "removed" && line.oldNumber === lineNumber,
    );
  if (!file.hunks.some((hunk) => containsLine(hunk, start) && containsLine(hunk, end))) return null;

  return {
    path: file.path,
    side: side === "head" ? "RIGHT" : "LEFT",
    line: end,
    startLine: start === end ? null : start,
  };
}

function isDiffVisibleOnGitHub(file: FileChange): boolean {
  // A path that is not valid UTF-8 cannot be sent in a request.
  if (file.isBinaryInGit || hasTypeChange(file) || file.path.includes("\uFFFD")) return false;
  if (hasComputedHunks(file) || file.isRenamedInGit) return false;
  const lines = file.hunks.flatMap((hunk) => hunk.lines);
  const byteCount = lines.reduce((sum, { text }) => sum + Buffer.byteLength(text) + 2, 0);
  return lines.length <= MAX_DIFF_LINES && byteCount <= MAX_DIFF_BYTES;
}
