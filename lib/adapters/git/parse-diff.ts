import {
  type DiffLine,
  type FileChange,
  type Hunk,
  hasModeChange,
  hasTypeChange,
} from "#/lib/domain/diff/change.ts";
import { GitError, SizeLimitError } from "./errors.ts";

export type ParsedFile = {
  file: FileChange;
  /** True if git printed "Binary files differ" instead of hunks. */
  hasOmittedHunks: boolean;
};

/** Each diff line allocates an object, so without this limit a highly compressed blob could exhaust memory. */
const MAX_DIFF_LINE_COUNT = 2_000_000;

const RAW_RECORD_PATTERN = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|(\w)\d*)\0([^\0]+)\0/gy;
const HUNK_HEADER_PATTERN = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const ESCAPE_LETTERS_BY_CHARACTER = new Map(
  [...'\x07\b\t\n\v\f\r"\\'].map((char, index) => [char, 'abtnvfr"\\'[index]]),
);

/**
 * Parses the output of `--raw --patch -z`. Names and modes come from the raw records, where they are exact;
 * a patch header is ambiguous, so it is only compared with the header expected for its record.
 */
export function parseDiff(output: string): ParsedFile[] {
  if (output.split("\n", MAX_DIFF_LINE_COUNT + 1).length > MAX_DIFF_LINE_COUNT) {
    throw new SizeLimitError(
      `The change is too large to review: its diff is over ${MAX_DIFF_LINE_COUNT / 1e6} million lines. Split it`,
    );
  }
  const records = [...output.matchAll(RAW_RECORD_PATTERN)];
  const patchStart = records.reduce((offset, [record]) => offset + record.length, 1);
  const patch = output.slice(patchStart);
  const sections = patch === "" ? [] : patch.split(/\n(?=diff --git )/).map((text) => text.split("\n"));

  let sectionIndex = 0;
  const parsedFiles = records.map(toFileChange).flatMap((file) => {
    const header = `diff --git ${quoteGitPath(`a/${file.oldPath}`)} ${quoteGitPath(`b/${file.path}`)}`;
    // Git prints a change of type as a deletion and then an addition.
    const fileSections = sections
      .slice(sectionIndex, sectionIndex + (hasTypeChange(file) ? 2 : 1))
      .filter(([firstLine]) => firstLine === header);
    sectionIndex += fileSections.length;

    const hasOmittedHunks = fileSections.some((lines) =>
      lines.some((line) => line.startsWith("Binary files ")),
    );
    const hunks = fileSections.flatMap(parseHunks);
    // A working file also gets a record if only its mtime has changed.
    if (file.status === "modified" && !hasModeChange(file) && !hasOmittedHunks && hunks.length === 0)
      return [];
    return {
      file: { ...file, hunks: hasTypeChange(file) ? toReplacementHunks(hunks) : hunks },
      hasOmittedHunks,
    };
  });

  if (sectionIndex < sections.length)
    throw new GitError(`The patch header "${sections[sectionIndex]?.[0]}" has no matching raw diff record`);
  return parsedFiles;
}

/** Parses the output of `--raw -z`. The files have no hunks. */
export function parseRawRecords(output: string): FileChange[] {
  return [...output.matchAll(RAW_RECORD_PATTERN)].map(toFileChange);
}

function toFileChange([
  ,
  oldMode,
  newMode,
  oldBlob,
  newBlob,
  renameSourcePath,
  statusLetter,
  path = "",
]: string[]): FileChange {
  if (statusLetter === "U") throw new GitError(`"${path}" has a merge conflict; resolve and stage it first`);
  return {
    path,
    oldPath: renameSourcePath ?? path,
    status: renameSourcePath
      ? "renamed"
      : statusLetter === "A"
        ? "added"
        : statusLetter === "D"
          ? "deleted"
          : "modified",
    oldMode: toNullIfZero(oldMode),
    newMode: toNullIfZero(newMode),
    oldBlob: toNullIfZero(oldBlob),
    newBlob: toNullIfZero(newBlob),
    isBinary: false,
    hunks: [],
  };
}

function toNullIfZero(field = "0"): string | null {
  return /^0+$/.test(field) ? null : field;
}

/** Applies git's C-style quoting to `name`, as with `core.quotePath` off. */
function quoteGitPath(name: string): string {
  const escapedName = name.replace(
    /["\\]|[^ -~\x80-\uffff]/g,
    (char) => `\\${ESCAPE_LETTERS_BY_CHARACTER.get(char) ?? char.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escapedName === name ? name : `"${escapedName}"`;
}

function parseHunks(section: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let lines: DiffLine[] | undefined;
  let oldNumber = 0;
  let newNumber = 0;

  for (const line of section) {
    const text = line.slice(1);
    switch (line[0]) {
      case "@": {
        const [, oldStart, oldLineCount = 1, newStart, newLineCount = 1] =
          HUNK_HEADER_PATTERN.exec(line) ?? [];
        oldNumber = Number(oldStart);
        newNumber = Number(newStart);
        lines = [];
        hunks.push({
          oldStart: oldNumber,
          oldLineCount: Number(oldLineCount),
          newStart: newNumber,
          newLineCount: Number(newLineCount),
          lines,
        });
        break;
      }
      case " ":
        lines?.push({ kind: "context", text, oldNumber: oldNumber++, newNumber: newNumber++ });
        break;
      case "-":
        lines?.push({ kind: "removed", text, oldNumber: oldNumber++, newNumber: null });
        break;
      case "+":
        lines?.push({ kind: "added", text, oldNumber: null, newNumber: newNumber++ });
        break;
      case "\\": {
        const lastLine = lines?.at(-1);
        if (lastLine) lastLine.hasNoFinalNewline = true;
      }
    }
  }
  return hunks;
}

function toReplacementHunks(hunks: Hunk[]): Hunk[] {
  const [removalHunk, additionHunk] = hunks;
  if (!removalHunk || !additionHunk) return hunks;
  const { oldStart, oldLineCount } = removalHunk;
  return [{ ...additionHunk, oldStart, oldLineCount, lines: [...removalHunk.lines, ...additionHunk.lines] }];
}
