// This module shares no code with the product's diff parser, so that a bug in one cannot mask the same bug in the
// other.

export type DiffSide = "LEFT" | "RIGHT";

/**
 * A context row has both line numbers, a deleted row only the old one, an added row only the new one, and a hunk header
 * neither.
 */
export interface DiffRow {
  oldLineNumber?: number;
  newLineNumber?: number;
  text: string;
}

export interface FileDiff {
  oldPath: string | undefined;
  newPath: string | undefined;
  hunks: DiffRow[][];
}

export function parseDiff(patch: string): FileDiff[] {
  return `\n${patch}`
    .split("\ndiff --git ")
    .slice(1)
    .map((section) => {
      const [header = "", ...hunks] = section.split("\n@@ ");
      return {
        oldPath: findHeaderPath("rename from ", header) ?? findHeaderPath("--- ", header)?.slice("a/".length),
        newPath: findHeaderPath("rename to ", header) ?? findHeaderPath("+++ ", header)?.slice("b/".length),
        hunks: hunks.map(parseHunk),
      };
    });
}

/** Maps `line` from the old file to the new file. Returns undefined if the line was changed. */
export function mapLineToNewFile(file: FileDiff, line: number): number | undefined {
  let lineOffset = 0;
  for (const { oldLineNumber, newLineNumber } of file.hunks.flat()) {
    if (oldLineNumber === line) return newLineNumber;
    if (oldLineNumber === undefined || newLineNumber === undefined) continue;
    if (oldLineNumber > line) break;
    lineOffset = newLineNumber - oldLineNumber;
  }
  return line + lineOffset;
}

function parseHunk(hunk: string): DiffRow[] {
  const [header = "", ...lines] = hunk.split("\n");
  const [, oldStart, newStart] = /^-(\d+)\S* \+(\d+)/.exec(header) ?? [];
  let oldLineNumber = Number(oldStart);
  let newLineNumber = Number(newStart);
  const rows = lines.flatMap((text): DiffRow[] => {
    if (text.startsWith(" "))
      return [{ oldLineNumber: oldLineNumber++, newLineNumber: newLineNumber++, text }];
    if (text.startsWith("-")) return [{ oldLineNumber: oldLineNumber++, text }];
    return text.startsWith("+") ? [{ newLineNumber: newLineNumber++, text }] : [];
  });
  return [{ text: `@@ ${header}` }, ...rows];
}

function findHeaderPath(prefix: string, header: string): string | undefined {
  const line = header.split("\n").find((candidate) => candidate.startsWith(prefix));
  const path = line?.slice(prefix.length).replace(/\t$/, "");
  if (path === undefined || path === "/dev/null") return undefined;
  return path.startsWith('"') ? decodeQuotedPath(path) : path;
}

const CHARACTER_BY_ESCAPE_CODE: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

function decodeQuotedPath(path: string): string {
  return path
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3
        ? String.fromCharCode(Number.parseInt(code, 8))
        : (CHARACTER_BY_ESCAPE_CODE[code] ?? code),
    );
}
