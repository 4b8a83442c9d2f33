/** The numbered head lines that a part's diff and related code show, such as `12|text`, by path. */
export type BriefLines = Map<string, Set<string>>;

/** A shorter run of lines is repeated in an attachment, because omitting it would fragment the code. */
const MIN_OMITTED_LINES = 15;

/** `partText` is one item of `Brief.parts`. */
export function parseBriefLines(partText: string): BriefLines {
  const briefLines: BriefLines = new Map();
  let fileLines: Set<string> | undefined;
  for (const row of partText.split("\n")) {
    // A quoted path with an escape sequence matches no file, so that file's lines are repeated.
    const path = /^=== "([^"]*)"/.exec(row)?.[1];
    if (path === undefined) fileLines?.add(row.replace(/^\+/, ""));
    else fileLines = briefLines.getOrInsertComputed(path, () => new Set());
  }
  return briefLines;
}

/** Returns the numbers of the `lines` in runs of at least `MIN_OMITTED_LINES` that `fileLines` contains verbatim. */
export function findRepeatedLineNumbers(lines: string[], fileLines?: Set<string>): Set<number> {
  const lineNumberRuns: number[][] = [];
  for (const [index, line] of lines.entries()) {
    const lineNumber = index + 1;
    if (!fileLines?.has(`${lineNumber}|${line}`)) continue;
    const lastRun = lineNumberRuns.at(-1);
    if (lastRun?.at(-1) === lineNumber - 1) lastRun.push(lineNumber);
    else lineNumberRuns.push([lineNumber]);
  }
  return new Set(lineNumberRuns.filter(({ length }) => length >= MIN_OMITTED_LINES).flat());
}
