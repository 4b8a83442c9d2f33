import { diffArrays } from "diff";

/**
 * An edit that replaces `remove` lines, starting at the 1-based line number `at`, with the lines in `insert`. The keys
 * are stored in each `FilePatch`.
 */
export type Splice = { at: number; remove: number; insert: string[] };

/** Contains only the changed lines, so that a stored patch includes no secrets from the rest of the file. */
export type FilePatch = { path: string; kind: "edit" | "create" | "delete"; splices: Splice[] };

const BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

export function computeSplices(oldLines: string[], newLines: string[]): Splice[] {
  const splices: Splice[] = [];
  let lineNumber = 1;
  for (const { added, removed, value } of diffArrays(oldLines, newLines)) {
    if (added || removed) {
      const lastSplice = splices.at(-1);
      const splice =
        lastSplice && lastSplice.at + lastSplice.remove === lineNumber
          ? lastSplice
          : { at: lineNumber, remove: 0, insert: [] };
      if (splice !== lastSplice) splices.push(splice);
      if (added) splice.insert = splice.insert.concat(value);
      else splice.remove += value.length;
    }
    if (!added) lineNumber += value.length;
  }
  return splices;
}

/**
 * Applies `splices` to `fileContent`. Preserves the bytes of all other lines, the byte order mark, and the presence or
 * absence of a final newline. Inserted lines use the line ending of the adjacent line.
 */
export function applySplices(fileContent: Buffer, splices: Splice[]): Buffer {
  // latin1 maps each byte to one character, so the round trip is lossless for any encoding.
  const text = fileContent.toString("latin1");
  const byteOrderMark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  let lines: string[] = text.slice(byteOrderMark.length).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const getLineEnding = (lineNumber: number): string =>
    lines[lineNumber - 1]?.endsWith("\r\n") ? "\r\n" : "\n";

  const isFinalNewlineMissing = lines.length > 0 && !text.endsWith("\n");
  // After a trailing CR, a bare LF would form a CRLF, and removing that ending later would also remove the CR.
  const temporaryEnding = text.endsWith("\r") ? "\r\n" : getLineEnding(lines.length - 1);
  if (isFinalNewlineMissing) lines = lines.with(-1, lines.at(-1) + temporaryEnding);
  for (const { at, remove, insert } of splices.toReversed()) {
    const lineEnding = getLineEnding(Math.min(at, lines.length));
    const insertedLines = insert.map((line) => Buffer.from(line).toString("latin1") + lineEnding);
    lines = [...lines.slice(0, at - 1), ...insertedLines, ...lines.slice(at - 1 + remove)];
  }
  const splicedText = lines.join("");
  return Buffer.from(
    byteOrderMark + (isFinalNewlineMissing ? splicedText.replace(/\r?\n$/, "") : splicedText),
    "latin1",
  );
}
