import {
  type DiffRow,
  type DiffSide,
  type FileDiff,
  mapLineToNewFile,
} from "#/test/fakes/github/git/diff.ts";
import type { CommentAnchor, Pull, Thread } from "./entities.ts";
import { createUnprocessableError } from "./errors.ts";

export function computePullDiff({ repository, base }: Pull, commit: string): FileDiff[] {
  return repository.git.computeDiff(`${base}...${commit}`);
}

export function isCommitInPull(pull: Pull, commit: string): boolean {
  if (commit === pull.head) return true;
  return pull.repository.git.listCommitsBetween(pull.base, pull.head).some(({ oid }) => oid === commit);
}

/** Returns the hunk's text up to `anchor`. As on GitHub, the error does not identify the invalid comment. */
export function resolveAnchor(diff: FileDiff[], anchor: CommentAnchor): string {
  const file = findFileDiff(diff, anchor.path);
  if (!file) throw createUnprocessableError("Path could not be resolved");
  const rows = findRowsThroughAnchor(file, anchor);
  if (!rows) throw createUnprocessableError("Line could not be resolved");
  return rows.map((row) => row.text).join("\n");
}

/** Maps `anchor` from `commit` to the head of `pull`. Returns null if the thread is outdated. */
export function findCurrentAnchor({ pull, commit, anchor }: Thread): CommentAnchor | null {
  if (commit === pull.head) return anchor;
  if (anchor.side === "LEFT" || anchor.startSide === "LEFT") {
    const file = findFileDiff(computePullDiff(pull, pull.head), anchor.path);
    return file && findRowsThroughAnchor(file, anchor) ? anchor : null;
  }
  const file = pull.repository.git
    .computeDiff(`${commit}..${pull.head}`)
    .find(({ oldPath }) => oldPath === anchor.path);
  if (!file) return anchor;
  if (file.newPath !== anchor.path) return null;

  const firstLine = anchor.startLine ?? anchor.line;
  const lines = Array.from({ length: anchor.line - firstLine + 1 }, (_, offset) =>
    mapLineToNewFile(file, firstLine + offset),
  );
  if (!lines.every((line) => line !== undefined)) return null;
  return { ...anchor, line: Math.max(...lines), startLine: anchor.startLine && Math.min(...lines) };
}

function findFileDiff(diff: FileDiff[], path: string): FileDiff | undefined {
  return diff.find((file) => (file.newPath ?? file.oldPath) === path);
}

function findRowsThroughAnchor(
  file: FileDiff,
  { line, side, startLine, startSide }: CommentAnchor,
): DiffRow[] | undefined {
  for (const hunk of file.hunks) {
    const endIndex = findRowIndex(hunk, side, line);
    if (endIndex < 0) continue;
    const rows = hunk.slice(0, endIndex + 1);
    const isStartInHunk =
      startLine === null || findRowIndex(rows.slice(0, -1), startSide ?? side, startLine) >= 0;
    return isStartInHunk ? rows : undefined;
  }
  return undefined;
}

function findRowIndex(rows: DiffRow[], side: DiffSide, line: number): number {
  return rows.findIndex(({ oldLineNumber, newLineNumber }) =>
    side === "RIGHT" ? newLineNumber === line : oldLineNumber === line && !newLineNumber,
  );
}
