import type { DiffLine, FileChange, Hunk } from "#/lib/domain/diff/change.ts";
import { maskSecrets } from "./mask.ts";

/**
 * The number of blank lines between two texts. It exceeds every scanner's context, so that one text cannot affect the
 * masking of the next.
 */
const SEPARATOR_LINE_COUNT = 201;

export async function maskFileChanges(files: FileChange[]): Promise<FileChange[]> {
  const maskedFiles: FileChange[] = [];
  for (const file of files) maskedFiles.push({ ...file, hunks: await maskHunks(file.hunks) });
  return maskedFiles;
}

/**
 * Masks the old and the new side of each hunk as separate texts, because the lines of one secret may not be adjacent in
 * the diff. They are joined for one scan, because starting a scan costs more than scanning a typical hunk.
 */
async function maskHunks(hunks: Hunk[]): Promise<Hunk[]> {
  const sides = hunks
    .flatMap(({ lines }) =>
      ["added", "removed"].map((excludedLineKind) => lines.filter(({ kind }) => kind !== excludedLineKind)),
    )
    .filter((side) => side.length > 0);
  const text = sides
    .map((side) => side.map((line) => line.text).join("\n"))
    .join("\n".repeat(SEPARATOR_LINE_COUNT + 1));
  const maskedText = await maskSecrets(text);
  if (maskedText === text) return hunks;

  const maskedLines = maskedText.split("\n");
  const maskedLinesByOriginal = new Map<DiffLine, DiffLine>();
  let lineIndex = 0;
  for (const side of sides) {
    for (const line of side) {
      const maskedLine = maskedLines[lineIndex++] ?? "";
      if (maskedLine !== line.text) maskedLinesByOriginal.set(line, { ...line, text: maskedLine });
    }
    lineIndex += SEPARATOR_LINE_COUNT;
  }
  return hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line) => maskedLinesByOriginal.get(line) ?? line),
  }));
}
