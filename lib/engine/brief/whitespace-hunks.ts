import { findGrammar } from "#/lib/adapters/syntax/grammars.ts";
import { runInThread } from "#/lib/adapters/syntax/threads.ts";
import type { LineSpan } from "#/lib/adapters/syntax/types.ts";
import { type FileChange, type Hunk, isRegularFile } from "#/lib/domain/diff/change.ts";
import { isWhitespaceOnlyHunk } from "#/lib/domain/diff/whitespace.ts";
import type { Codebase } from "#/lib/engine/related-code/codebase.ts";

/** Limits parse time when a formatter has rewritten a whole repository. */
const MAX_PARSED_FILES = 200;

/** Sets `isWhitespaceOnly` on the hunks of `files`, which must be unmasked, so that a changed secret is detected. */
export function markWhitespaceOnlyHunks(files: FileChange[], head: Codebase): Promise<FileChange[]> {
  const candidateFiles = new Set(
    files
      .filter(
        ({ status, conversion, newMode }) => status === "modified" && !conversion && isRegularFile(newMode),
      )
      .filter(({ path, hunks }) => hunks.some((hunk) => isWhitespaceOnlyHunk(path, hunk)))
      .slice(0, MAX_PARSED_FILES),
  );
  return Promise.all(files.map((file) => (candidateFiles.has(file) ? markFileHunks(file, head) : file)));
}

async function markFileHunks(file: FileChange, head: Codebase): Promise<FileChange> {
  const { text } = await head.readFile(file.path);
  const [literals] =
    text === "" ? [] : await runInThread("multilineLiterals", findGrammar(file.path), [text]);
  // Without a valid syntax tree, any line may be in a literal.
  if (!literals) return file;
  const hunks = file.hunks.map(
    (hunk): Hunk =>
      isWhitespaceOnlyHunk(file.path, hunk) && !hasLiteralOverlap(hunk, literals)
        ? { ...hunk, isWhitespaceOnly: true }
        : hunk,
  );
  return { ...file, hunks };
}

function hasLiteralOverlap({ newStart, newLineCount }: Hunk, literals: LineSpan[]): boolean {
  return literals.some(({ start, end }) => start < newStart + newLineCount && newStart <= end);
}
