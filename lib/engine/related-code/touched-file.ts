import { EMPTY_OUTLINE } from "#/lib/adapters/syntax/outline.ts";
import type { Outline } from "#/lib/adapters/syntax/types.ts";
import type { DiffLine, FileChange } from "#/lib/domain/diff/change.ts";
import type { Codebase, SourceFile } from "./codebase.ts";
import { isInDocstring } from "./docstrings.ts";
import { findMechanicalLines } from "./mechanical-lines.ts";
import { isComment } from "./words.ts";

/**
 * A line of the diff. `headLine` of a removed line is the preceding head line. A line has no text if it is in a docstring or an
 * import list, or if its edit is mechanical.
 */
export type PositionedLine = DiffLine & { headLine: number };

export type TouchedFile = {
  source: SourceFile;
  oldPath: string;
  /** The file's lines at the base commit. */
  oldLines: string[];
  oldText: string;
  head: Outline;
  /** The outline at the base commit. It may omit `calls`, and is empty if no line of code changed. */
  base: Outline;
  lines: PositionedLine[];
};

export async function loadTouchedFile(
  file: FileChange,
  head: Codebase,
  base: Codebase,
): Promise<TouchedFile> {
  const [source, oldSource] = await Promise.all([
    head.readFile(file.path),
    file.status === "added" ? null : base.readFile(file.oldPath),
  ]);
  const lines = file.hunks.flatMap(({ newStart, lines }) => {
    let headLine = Math.max(newStart - 1, 1);
    const mechanicalLines = findMechanicalLines(lines, file.path);
    return lines.map((line) => {
      headLine = line.newNumber ?? headLine;
      const [file, lineNumber] =
        line.kind === "removed" ? [oldSource, line.oldNumber ?? 0] : [source, headLine];
      const hasNoCode = file && (isInDocstring(file, lineNumber) || file.isInImportList(lineNumber));
      return hasNoCode || mechanicalLines.has(line) ? { headLine, ...line, text: "" } : { headLine, ...line };
    });
  });
  // The base's definitions only classify changed code.
  const baseText = lines.some(isChangedCode) ? oldSource?.text : undefined;
  const headOutline = await head.loadOutline(file.path, baseText);
  const baseOutline = baseText ? await base.loadDefinitions(file.oldPath) : EMPTY_OUTLINE;
  const isComparable = file.status === "deleted" || areOutlinesComparable(headOutline, baseOutline);
  return {
    source,
    oldPath: file.oldPath,
    oldLines: oldSource?.lines ?? [],
    oldText: oldSource?.text ?? "",
    head: headOutline,
    base: isComparable ? baseOutline : EMPTY_OUTLINE,
    lines,
  };
}

/** If parsing `head` failed, or only one version fell back to text, definitions of `base` would look removed. */
function areOutlinesComparable(head: Outline, base: Outline): boolean {
  return head !== EMPTY_OUTLINE && head.isFromText === base.isFromText;
}

export function isChangedCode({ kind, text }: PositionedLine): boolean {
  return kind !== "context" && text.trim() !== "" && !isComment(text);
}
