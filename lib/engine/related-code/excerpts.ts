import { maskSecrets } from "#/lib/adapters/secret-scanning/mask.ts";
import { isPossibleSecretAssignment } from "#/lib/adapters/secret-scanning/secret-assignment.ts";
import type { LineSpan } from "#/lib/adapters/syntax/types.ts";
import { chooseSpans } from "./choose-spans.ts";
import type { SourceFile } from "./codebase.ts";
import { isInDocstring } from "./docstrings.ts";
import { memoizeByKey } from "./memoize.ts";
import type { ExcerptSpan, SnippetCandidate } from "./snippet-candidate.ts";
import type { LinePredicate, SymbolIndex } from "./symbol-index.ts";
import { isComment } from "./words.ts";

/** A span with its lines, which are masked. */
export type Excerpt = ExcerptSpan & { lines: string[] };

const CLOSING_TAG_PATTERN = /<\/[\w.]+>/g;

/**
 * Returns the masked excerpts of `candidates` that fit `tokenBudget`. Masking is slow, so a first selection on unmasked
 * text determines which files to mask.
 */
export async function buildExcerpts(
  candidates: SnippetCandidate[],
  tokenBudget: number,
  { head, isInDiff }: SymbolIndex,
  isMaskedInDiff: LinePredicate,
): Promise<Excerpt[]> {
  const sourceFiles = await Promise.all([...new Set(candidates.map(({ path }) => path))].map(head.readFile));
  const linesByPath = new Map(sourceFiles.map(({ path, lines }) => [path, lines]));
  const getLines = (path: string): string[] => linesByPath.get(path) ?? [];
  const filesByPath = new Map(sourceFiles.map((file) => [file.path, file]));
  const countLinesOutsideDiff = (path: string, range: LineSpan): number => {
    const file = filesByPath.get(path);
    return file ? countCodeLinesOutsideDiff(range, file, isInDiff) : 0;
  };
  const usefulCandidates = candidates.filter(({ path, ranges, minLinesOutsideDiff = 1 }) =>
    ranges.some((range) => countLinesOutsideDiff(path, range) >= minLinesOutsideDiff),
  );
  const paths = new Set(
    chooseSpans(usefulCandidates, tokenBudget, { getLines, isInDiff, isExcluded: () => false }).map(
      ({ path }) => path,
    ),
  );
  for (const path of paths) linesByPath.set(path, await (await head.readFile(path)).getMaskedLines());

  // A diff that reads a setting would otherwise leak its value from a file that is not under review. The diff also
  // masks a line that is recognizable as a secret only in the base.
  const isPossibleSecret = memoizeByKey(isPossibleSecretAssignment);
  const isExcluded: LinePredicate = (path, line) =>
    isMaskedInDiff(path, line) || isPossibleSecret(getLines(path)[line - 1] ?? "");

  // A mask can be longer than its secret, so the selection is repeated on the masked text.
  const spans = chooseSpans(
    usefulCandidates.filter(({ path }) => paths.has(path)),
    tokenBudget,
    { getLines, isInDiff, isExcluded },
  );
  const excerpts = spans.map(async (span) =>
    countLinesOutsideDiff(span.path, span) > 0
      ? {
          ...span,
          reason: await maskSecrets(span.reason),
          lines: getLines(span.path).slice(span.start - 1, span.end),
        }
      : [],
  );
  return (await Promise.all(excerpts)).flat();
}

/**
 * Counts the lines of `file` from `start` to `end`, excluding diff lines, comments, closing brackets and closing tags.
 */
function countCodeLinesOutsideDiff(
  { start, end }: LineSpan,
  file: SourceFile,
  isInDiff: LinePredicate,
): number {
  return file.lines
    .slice(start - 1, end)
    .filter(
      (text, index) =>
        /\w/.test(text.replace(CLOSING_TAG_PATTERN, "")) &&
        !isInDiff(file.path, start + index) &&
        !isComment(text) &&
        !isInDocstring(file, start + index),
    ).length;
}
