import type { Arity } from "./types.ts";

const TOKEN_PATTERN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'(?!\w)|[=-]>|<=|>=|\s[<>]\s|\w+|./gs;
/** A string is matched too, so that the `//` of a URL starts no comment. */
const STRING_OR_COMMENT_PATTERN =
  /("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'(?!\w))|\/\*[\s\S]*?\*\/|(?:\/\/|#:|# (?!\s*define\b)).*/g;
/** The receiver, and markers that take no argument. */
const NON_PARAMETER_PATTERN = /^(?:(?:&\S*\s*)?(?:mut\s+)?(?:self|cls|this)\b|void$|[*/]$|&\w+$|$)/;
const VARIADIC_PARAMETER_PATTERN = /\.\.\.|^\*|^params\s/;
const OPTIONAL_PARAMETER_PATTERN = /=(?!>)|^\w+\?/;

const OPENING_BRACKETS = new Set("([{<");
const CLOSING_BRACKETS = new Set(")]}>");

const MAX_LIST_LINES = 30;

/** Splits `listText` at top-level commas. */
export function splitList(listText: string, { omitsNested = false } = {}): string[] {
  const elements = [""];
  let depth = 0;
  for (const token of listText.match(TOKEN_PATTERN) ?? []) {
    if (CLOSING_BRACKETS.has(token)) depth = Math.max(depth - 1, 0);
    if (depth === 0 && token === ",") elements.push("");
    else if (depth === 0 || !omitsNested) elements[elements.length - 1] += token;
    if (OPENING_BRACKETS.has(token)) depth++;
  }
  return elements.map((element) => element.trim()).filter(Boolean);
}

export function removeComments(code: string): string {
  return code.replace(STRING_OR_COMMENT_PATTERN, "$1");
}

export function computeArity(parameterListText: string): Arity {
  const parameters = splitList(parameterListText, { omitsNested: true }).filter(
    (parameter) => !NON_PARAMETER_PATTERN.test(parameter),
  );
  return {
    min: parameters.filter(
      (parameter) =>
        !OPTIONAL_PARAMETER_PATTERN.test(parameter) && !VARIADIC_PARAMETER_PATTERN.test(parameter),
    ).length,
    max: parameters.some((parameter) => VARIADIC_PARAMETER_PATTERN.test(parameter))
      ? Number.POSITIVE_INFINITY
      : parameters.length,
  };
}

/** Removes whitespace, comments, trailing commas and Rust visibility from `header`. */
export function normalizeSignature(header: string): string {
  return removeComments(header)
    .replace(/^\s*pub(?:\([\w: ]+\))? /, "")
    .replace(/\s+/g, "")
    .replace(/,(?=[)}>\]])/g, "");
}

/** Returns the text between the parenthesis at `column` of `lines[lineIndex]` and its matching parenthesis. */
export function readParenthesizedList(
  lines: string[],
  lineIndex: number,
  column: number,
): { text: string; endLine: number } | null {
  if (column < 0) return null;
  const listLines: string[] = [];
  let depth = 0;
  for (const [lineOffset, line] of lines.slice(lineIndex, lineIndex + MAX_LIST_LINES).entries()) {
    const start = lineOffset === 0 ? column : 0;
    for (let offset = start; offset < line.length; offset++) {
      if (line[offset] === "(") depth++;
      else if (line[offset] === ")" && --depth <= 0)
        return {
          text: [...listLines, line.slice(start, offset)].join("\n").slice(1),
          endLine: lineIndex + lineOffset + 1,
        };
    }
    listLines.push(line.slice(start));
  }
  return null;
}
