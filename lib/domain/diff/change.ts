import type { TextConversion } from "./conversion.ts";

export type DiffLine = {
  kind: "added" | "removed" | "context";
  /** Excludes the leading sign and the line feed. A carriage return is kept, because whitespace is significant. */
  text: string;
  oldNumber: number | null;
  newNumber: number | null;
  /** The file ends with this line, and no line feed follows it. */
  hasNoFinalNewline?: true;
  /** `text` continues a line that was split because it exceeded the size of one part. */
  isContinuation?: true;
};

export type Hunk = {
  oldStart: number;
  oldLineCount: number; // The line count at the base, as in git's hunk header.
  newStart: number;
  newLineCount: number; // The line count at the head, as in git's hunk header.
  lines: DiffLine[];
  /** Only insignificant whitespace changed, so the removed lines repeat the added ones and need not be shown. */
  isWhitespaceOnly?: true;
};

export type FileStatus = "added" | "modified" | "deleted" | "renamed";

export type FileChange = {
  /** The path at the head, or the path at the base for a deleted file. */
  path: string;
  /** The path at the base. It differs from `path` only after a rename. */
  oldPath: string;
  status: FileStatus;
  /** Git's octal modes, null on the side where the file does not exist. */
  oldMode: string | null;
  newMode: string | null;
  oldBlob: string | null;
  /** Also null for a file that exists only in the working tree. */
  newBlob?: string | null;
  /** Whether the file is binary, in which case `hunks` is empty. A NUL byte alone does not make a file binary. */
  isBinary: boolean;
  /** Set for a text file with a NUL byte near its start. `hunks` contains its diff, but GitHub shows none. */
  isBinaryInGit?: true;
  /** Set for an added file that git and GitHub show as a rename, without most of its lines. */
  isRenamedInGit?: true;
  conversion?: TextConversion;
  hunks: Hunk[];
};

/** An inclusive line range of one file. Removed lines have base line numbers, and all others head line numbers. */
export type CodeLocation = { path: string; side: "head" | "base"; start: number; end: number };

export const SYMLINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";

export function isRegularFile(mode: string | null): boolean {
  return mode?.startsWith("100") ?? false;
}

export function hasModeChange({ oldMode, newMode }: FileChange): boolean {
  return oldMode !== null && newMode !== null && oldMode !== newMode;
}

/** Whether the type of `file` changes between regular file, symlink and submodule. */
export function hasTypeChange(file: FileChange): boolean {
  return hasModeChange(file) && !(isRegularFile(file.oldMode) && isRegularFile(file.newMode));
}

/** Whether `hunks` was computed from converted text, and so differs from the diff that git and GitHub show. */
export function hasComputedHunks({ conversion }: FileChange): boolean {
  return conversion !== undefined && conversion !== "invalid_text";
}

export function isDependencyList({ conversion }: FileChange): boolean {
  return conversion === "dependency_list";
}

/** Counts the added and removed lines in `files`. */
export function countChangedLines(files: FileChange[]): number {
  const lines = files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  return lines.filter(({ kind }) => kind !== "context").length;
}

/** Counts the characters of all lines in `hunks`, including context lines and line feeds. */
export function countDiffCharacters(hunks: Hunk[]): number {
  return hunks.flatMap(({ lines }) => lines).reduce((sum, { text }) => sum + text.length + 1, 0);
}
