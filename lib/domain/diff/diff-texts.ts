import { type ChangeObject, diffArrays } from "diff";
import type { DiffLine, Hunk } from "./change.ts";
import { partitionHunk } from "./hunks.ts";

const CONTEXT_LINE_COUNT = 3;

/** The running time of the diff algorithm is quadratic in the number of changed lines. */
const MAX_EDIT_LENGTH = 3_000;

/**
 * Returns the hunks from `oldText` to `newText` in git's format. Above `MAX_EDIT_LENGTH` changed lines, one hunk
 * replaces the whole text.
 */
export function diffTexts(oldText: string, newText: string): Hunk[] {
  const lines = listDiffLines(splitLines(oldText), splitLines(newText));
  const isNearEdit = (index: number): boolean =>
    lines
      .slice(Math.max(index - CONTEXT_LINE_COUNT, 0), index + CONTEXT_LINE_COUNT + 1)
      .some(({ kind }) => kind !== "context");

  const lineGroups: DiffLine[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index === 0 || isNearEdit(index) !== isNearEdit(index - 1)) lineGroups.push([]);
    lineGroups.at(-1)?.push(line);
  }
  const wholeTextHunk = { oldStart: 0, oldLineCount: 0, newStart: 0, newLineCount: 0, lines };
  return partitionHunk(wholeTextHunk, lineGroups).filter((hunk) =>
    hunk.lines.some(({ kind }) => kind !== "context"),
  );
}

/** Splits `text` into lines that retain their line feed, so that a missing final newline appears in the diff. */
function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function listDiffLines(oldLines: string[], newLines: string[]): DiffLine[] {
  const edits: Omit<ChangeObject<string[]>, "count">[] = diffArrays(oldLines, newLines, {
    maxEditLength: MAX_EDIT_LENGTH,
  }) ?? [
    { added: false, removed: true, value: oldLines },
    { added: true, removed: false, value: newLines },
  ];
  let [oldNumber, newNumber] = [1, 1];
  return edits.flatMap(({ added, removed, value }) =>
    value.map(
      (line): DiffLine => ({
        kind: added ? "added" : removed ? "removed" : "context",
        text: line.endsWith("\n") ? line.slice(0, -1) : line,
        oldNumber: added ? null : oldNumber++,
        newNumber: removed ? null : newNumber++,
        ...(!line.endsWith("\n") && { hasNoFinalNewline: true }),
      }),
    ),
  );
}
