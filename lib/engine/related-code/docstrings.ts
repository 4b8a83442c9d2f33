import type { SourceFile } from "./codebase.ts";
import { detectLanguage } from "./languages.ts";

const PYTHON_PATH_PATTERN = /\.pyi?$/;
const TRIPLE_QUOTED_PATTERN = /"""[\s\S]*?"""/g;
/** Matches the text before a string that starts its line and does not continue an expression. */
const DOCSTRING_PREFIX_PATTERN = /(?:^|[^\s(,=[{+%\\]\s*\n)[ \t]*r?$/;
const LOOKBEHIND_CHARACTERS = 80;

const docstringLineCache = new WeakMap<SourceFile, Set<number>>();

/**
 * Whether the 1-based `line` is inside a docstring or a `/**` comment, which cannot be detected from that line alone.
 */
export function isInDocstring(file: SourceFile, line: number): boolean {
  if (!detectLanguage(file.path)) return false;
  const findLines = ({ path, text, lines }: SourceFile): Set<number> =>
    PYTHON_PATH_PATTERN.test(path) ? findDocstringLines(text) : findDocCommentLines(lines);
  return docstringLineCache.getOrInsertComputed(file, findLines).has(line);
}

/** Returns the numbers of the lines between the first and last line of each documentation comment. */
function findDocCommentLines(lines: string[]): Set<number> {
  const lineNumbers = new Set<number>();
  let isInComment = false;
  for (const [index, text] of lines.entries()) {
    if (text.includes("*/")) isInComment = false;
    else if (isInComment) lineNumbers.add(index + 1);
    else isInComment = /^\s*\/\*\*(?:\s|$)/.test(text);
  }
  return lineNumbers;
}

function findDocstringLines(text: string): Set<number> {
  const lineNumbers = new Set<number>();
  let [line, scannedOffset] = [1, 0];
  for (const { 0: literal, index } of text.matchAll(TRIPLE_QUOTED_PATTERN)) {
    if (!DOCSTRING_PREFIX_PATTERN.test(text.slice(Math.max(index - LOOKBEHIND_CHARACTERS, 0), index)))
      continue;
    line += text.slice(scannedOffset, index).split("\n").length - 1;
    scannedOffset = index;
    for (const offset of literal.split("\n").keys()) lineNumbers.add(line + offset);
  }
  return lineNumbers;
}
