import { toNullIfIgnorable } from "#/lib/adapters/git/errors.ts";
import { isPossibleSecretAssignment } from "#/lib/adapters/secret-scanning/secret-assignment.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import {
  formatNumberedLines,
  type MaskedRepository,
  readLines,
} from "#/lib/engine/brief/masked-repository.ts";
import { type BriefLines, findRepeatedLineNumbers } from "./brief-lines.ts";

/** `isFromToolCall` means that a role has already received the range as a tool result. */
export type AttachedRange = CodeLocation & { isFromToolCall?: boolean };

export const BLOCK_SEPARATOR = "\n\n";

const REFERENCE_PATTERN = /(?<![^\s`'"(,;])([^\s`'"(,;:][^\s`'",;:]{0,300}):(\d+)(?:[-–](\d+))?/g;

/**
 * Finds each `path:line` and `path:start-end` in `text`. A path suffix is accepted if it matches exactly one head
 * file.
 */
export async function findCitedLocations(
  maskedRepository: MaskedRepository,
  text: string,
): Promise<CodeLocation[]> {
  const references = [...text.matchAll(REFERENCE_PATTERN)];
  const paths = references.length > 0 ? await maskedRepository.head.listFiles() : [];
  return references.flatMap(([, citedPath = "", start, end = start]) => {
    const path = resolvePath(paths, citedPath);
    return path ? [{ path, side: "head", start: Number(start), end: Number(end) }] : [];
  });
}

/** Returns the item of `paths` that equals `citedPath`, or the only one that has it as a suffix. */
export function resolvePath(paths: string[], citedPath: string): string | undefined {
  if (paths.includes(citedPath)) return citedPath;
  const [path, otherPath] = paths.filter((headPath) => headPath.endsWith(`/${citedPath}`));
  return otherPath ? undefined : path;
}

/**
 * Renders each line of `ranges` once, in one block per file. A range is skipped if the blocks and their separators
 * would exceed `maxCharacters`. A long run of `briefLines` is replaced by a reference to the brief. Like related code,
 * a range that is not from a tool call omits ignored files and the lines that may assign a credential.
 */
export async function renderRanges(
  maskedRepository: MaskedRepository,
  ranges: AttachedRange[],
  { maxCharacters, briefLines = new Map() }: { maxCharacters: number; briefLines?: BriefLines },
): Promise<string[]> {
  // In `rowsByLineNumber`, a line that the brief shows has the value null.
  const blocksByHeader = new Map<string, { rowsByLineNumber: Map<number, string | null>; text: string }>();
  let remainingCharacters = maxCharacters;
  for (const { path, side, start, end, isFromToolCall } of ranges) {
    if (!isFromToolCall && maskedRepository.isIgnored(path)) continue;
    const lines = await readLinesIfValid(maskedRepository, side, path);
    if (!lines) continue;
    const header = `=== ${JSON.stringify(path)} (side ${side}, ${lines.length} lines)`;
    const previousBlock = blocksByHeader.get(header);
    const rowsByLineNumber = new Map(previousBlock?.rowsByLineNumber);
    const briefRows = side === "head" ? briefLines.get(path) : undefined;
    const repeatedLineNumbers = findRepeatedLineNumbers(lines, briefRows);
    const firstLineNumber = Math.max(start, 1);
    for (const [index, line] of lines.slice(firstLineNumber - 1, Math.max(end, 0)).entries()) {
      const lineNumber = firstLineNumber + index;
      const row = formatNumberedLines([line], lineNumber);
      if (isFromToolCall || briefRows?.has(row) || !isPossibleSecretAssignment(line))
        rowsByLineNumber.set(lineNumber, repeatedLineNumbers.has(lineNumber) ? null : row);
    }
    if (rowsByLineNumber.size === (previousBlock?.rowsByLineNumber.size ?? 0)) continue;
    const text = [header, ...formatRows(rowsByLineNumber)].join("\n");
    const addedCharacters = previousBlock
      ? text.length - previousBlock.text.length
      : text.length + BLOCK_SEPARATOR.length;
    if (addedCharacters > remainingCharacters) continue;
    remainingCharacters -= addedCharacters;
    blocksByHeader.set(header, { rowsByLineNumber, text });
  }
  return [...blocksByHeader.values()].map(({ text }) => text);
}

function formatRows(rowsByLineNumber: Map<number, string | null>): string[] {
  return [...rowsByLineNumber]
    .toSorted(([a], [b]) => a - b)
    .flatMap(([lineNumber, text]) => {
      const previousText = rowsByLineNumber.get(lineNumber - 1);
      if (text !== null) return previousText === undefined ? ["@@", text] : [text];
      if (previousText === null) return [];
      let lastLineNumber = lineNumber;
      while (rowsByLineNumber.get(lastLineNumber + 1) === null) lastLineNumber += 1;
      return [`[The brief shows lines ${lineNumber}-${lastLineNumber}.]`];
    });
}

/**
 * Returns the lines of `path` on `side`. Null if the file does not exist or git rejects `path`, as it does outside the
 * repository.
 */
export function readLinesIfValid(
  maskedRepository: MaskedRepository,
  side: CodeLocation["side"],
  path: string,
): Promise<string[] | null> {
  return readLines(maskedRepository, side, path).catch(toNullIfIgnorable);
}
