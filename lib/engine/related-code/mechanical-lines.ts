import type { DiffLine } from "#/lib/domain/diff/change.ts";
import { listTokens } from "./tokens.ts";

/** The Rust compiler rejects every reference that a visibility change breaks. */
const RUST_VISIBILITY_PATTERN = /^(\s*)pub(?:\([\w: ]+\))? /;
/** Only a removed `export` can break a reference. */
const EXPORT_PATTERN = /^export (?!default)/;

/**
 * Returns the changed `hunkLines` whose replacement differs only in line breaks, spacing, quote style, trailing
 * punctuation, comments, Rust visibility or an added `export`.
 */
export function findMechanicalLines(hunkLines: DiffLine[], path: string): Set<DiffLine> {
  // In Python, `//` is an operator, which `listTokens` would discard as a comment.
  const hasFloorDivision = (block: DiffLine[]): boolean =>
    path.endsWith(".py") && block.some(({ text }) => text.includes(" //"));
  return new Set(
    listChangedBlocks(hunkLines)
      .filter((block) => !hasFloorDivision(block))
      .flatMap(findMechanicalBlockLines),
  );
}

/** Returns each run of consecutive removed and added `hunkLines`, without its blank lines. */
function listChangedBlocks(hunkLines: DiffLine[]): DiffLine[][] {
  let contextLineCount = 0;
  const linesByBlockIndex = Map.groupBy(hunkLines, ({ kind }) =>
    kind === "context" ? ++contextLineCount : contextLineCount,
  );
  return [...linesByBlockIndex.values()].map((block) =>
    block.filter(({ kind, text }) => kind !== "context" && text.trim() !== ""),
  );
}

function findMechanicalBlockLines(block: DiffLine[]): DiffLine[] {
  const { removed: removedLines, added: addedLines } = Object.groupBy(block, ({ kind }) => kind);
  if (!removedLines || !addedLines) return [];
  const isExported = (lines: DiffLine[]): boolean => lines.some(({ text }) => EXPORT_PATTERN.test(text));
  if (isExported(removedLines) && !isExported(addedLines)) return [];
  if (normalizeLines(removedLines) === normalizeLines(addedLines)) return block;
  const keysByLine = new Map(block.map((line) => [line, normalizeLines([line])]));
  // An identical line in a changed block was reordered, which is not mechanical.
  const findReformattedLines = (lines: DiffLine[], counterparts: DiffLine[]): DiffLine[] => {
    const textsByKey = new Map(counterparts.map((line) => [keysByLine.get(line), line.text]));
    return lines.filter((line) => (textsByKey.get(keysByLine.get(line)) ?? line.text) !== line.text);
  };
  return [
    ...findReformattedLines(removedLines, addedLines),
    ...findReformattedLines(addedLines, removedLines),
  ];
}

/** Returns a comparison key for `lines`, with the first line's indentation, which is significant in Python and YAML. */
function normalizeLines(lines: DiffLine[]): string {
  const texts = lines.map(({ text }) =>
    text.replace(EXPORT_PATTERN, "").replace(RUST_VISIBILITY_PATTERN, "$1"),
  );
  return [texts[0]?.search(/\S/), ...listTokens(texts)].join(" ");
}
