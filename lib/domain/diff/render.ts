import { type DiffLine, type FileChange, hasModeChange, SUBMODULE_MODE, SYMLINK_MODE } from "./change.ts";
import { describeConversion } from "./conversion.ts";

/** Describes the output format of `renderFile`. Include it once per prompt. */
export const DIFF_LEGEND = [
  '"===" starts a file and "@@" a hunk.',
  '"+12|" is an added line and "12|" an unchanged one, both numbered as in the head.',
  '"-old 12|" is a removed line, numbered as in the base.',
  '"12…|" carries on a very long line. Invisible characters are shown like ␍ or ⟨U+202E⟩.',
].join(" ");

const WHITESPACE_HUNK_HEADER = "@@ only whitespace changed, so the old lines are omitted";

const CRLF_NOTE = "CRLF line ends";

const FILE_KIND_BY_MODE: Record<string, string> = {
  "100644": "file",
  "100755": "executable",
  [SYMLINK_MODE]: "symlink",
  [SUBMODULE_MODE]: "submodule",
};

/** Characters that can break a line or hide text, except tabs and the joiners that emoji and some scripts need. */
const INVISIBLE_CHARACTER_PATTERN = /[[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]--[\t\u200C\u200D]]/gv;

/**
 * Renders the diff of `file`. Each content line starts with its number and has line breaks escaped, so content cannot
 * spoof a header.
 */
export function renderFile(file: FileChange): string {
  const isCrlf = hasCrlfLineEndings(file);
  const renderFileLine = (line: DiffLine): string =>
    renderLine(isCrlf && !line.hasNoFinalNewline ? { ...line, text: line.text.slice(0, -1) } : line);
  return [
    renderHeader(file, isCrlf),
    ...file.hunks.flatMap(({ lines, isWhitespaceOnly }) =>
      isWhitespaceOnly
        ? [WHITESPACE_HUNK_HEADER, ...lines.filter(({ kind }) => kind !== "removed").map(renderFileLine)]
        : ["@@", ...lines.map(renderFileLine)],
    ),
  ].join("\n");
}

export function renderHeader(file: FileChange, isCrlf: boolean): string {
  const notes = [
    file.status === "renamed" ? `renamed from ${quotePath(file.oldPath)}` : file.status,
    describeMode(file),
    file.isBinary && "binary",
    file.conversion && describeConversion(file.conversion),
    isCrlf && CRLF_NOTE,
  ];
  return `=== ${quotePath(file.path)} (${notes.filter(Boolean).join(", ")})`;
}

export function renderLine(line: DiffLine): string {
  const label =
    line.kind === "removed"
      ? `-old ${line.oldNumber}`
      : `${line.kind === "added" ? "+" : ""}${line.newNumber}`;
  const noNewlineNote = line.hasNoFinalNewline ? "\n\\ no final newline" : "";
  return `${label}${line.isContinuation ? "…" : ""}|${escapeInvisibleCharacters(line.text)}${noNewlineNote}`;
}

export function escapeInvisibleCharacters(text: string): string {
  return text.replace(INVISIBLE_CHARACTER_PATTERN, (char) => {
    const codePoint = char.codePointAt(0) ?? 0;
    const firstControlPictureCodePoint = 0x2400;
    if (codePoint < 0x20) return String.fromCodePoint(firstControlPictureCodePoint + codePoint);
    return `⟨U+${codePoint.toString(16).toUpperCase().padStart(4, "0")}⟩`;
  });
}

/**
 * Whether every terminated line in `hunks` ends in CRLF, which the header then states. Mixed endings are shown per
 * line.
 */
function hasCrlfLineEndings({ hunks }: FileChange): boolean {
  return (
    hunks.every(({ lines }) =>
      lines.every(({ text, hasNoFinalNewline }) => hasNoFinalNewline || text.endsWith("\r")),
    ) && hunks.some(({ lines }) => lines.some(({ hasNoFinalNewline }) => !hasNoFinalNewline))
  );
}

function describeMode(file: FileChange): string | null {
  const getFileKind = (mode: string | null): string => FILE_KIND_BY_MODE[mode ?? ""] ?? "file";
  const { oldMode, newMode } = file;
  if (hasModeChange(file))
    return `mode ${oldMode} ${getFileKind(oldMode)} → ${newMode} ${getFileKind(newMode)}`;
  const kind = getFileKind(newMode ?? oldMode);
  return kind === "file" ? null : kind;
}

function quotePath(path: string): string {
  return escapeInvisibleCharacters(JSON.stringify(path));
}
