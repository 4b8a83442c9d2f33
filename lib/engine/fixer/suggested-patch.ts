import { type CommentAnchor, findCommentAnchor } from "#/lib/domain/diff/anchor.ts";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import type { Splice } from "#/lib/domain/diff/splice.ts";
import type { SuggestedPatch } from "#/lib/domain/respond/feedback.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import type { GeneratedFix } from "./generate-fix.ts";
import { readNormalizedFile, renderUnifiedDiff, splitNormalizedLines } from "./rewrites.ts";

/**
 * Returns suggestion blocks if they can express the whole fix, because a partial fix would break the code. Otherwise
 * returns a diff.
 */
export async function buildSuggestedPatch(
  maskedRepository: MaskedRepository,
  { patches, rewrites }: GeneratedFix,
): Promise<SuggestedPatch> {
  const suggestionsByFile = patches.map(async ({ path, kind, splices }) => {
    const lines = splitNormalizedLines(await readNormalizedFile(maskedRepository, path));
    return kind === "edit"
      ? splices.map((splice) => buildSuggestion(maskedRepository, path, lines, splice))
      : [null];
  });
  const suggestions = (await Promise.all(suggestionsByFile)).flat();
  const isComplete = suggestions.every((suggestion) => suggestion !== null);
  const canUseSuggestions =
    isComplete &&
    !suggestions.some(({ anchor }, index) => hasAnchorOverlap(suggestions[index - 1]?.anchor, anchor));
  return {
    suggestions: canUseSuggestions ? suggestions : [],
    diff: await renderUnifiedDiff(maskedRepository, rewrites),
  };
}

/** Whether `previousAnchor` overlaps `anchor`, as it does for insertions before and after a file's first line. */
function hasAnchorOverlap(previousAnchor: CommentAnchor | undefined, anchor: CommentAnchor): boolean {
  return previousAnchor?.path === anchor.path && previousAnchor.line >= (anchor.startLine ?? anchor.line);
}

/** A suggestion must replace at least one line, so if `remove` is 0, the suggestion includes an adjacent line. */
function buildSuggestion(
  maskedRepository: MaskedRepository,
  path: string,
  lines: string[],
  { at, remove, insert }: Splice,
): SuggestedPatch["suggestions"][number] | null {
  const start = remove > 0 ? at : Math.max(at - 1, 1);
  const end = start + Math.max(remove, 1) - 1;
  const replacement = [...lines.slice(start - 1, at - 1), ...insert, ...lines.slice(at - 1 + remove, end)];
  const anchor = findCommentAnchor(maskedRepository.change, { path, side: "head", start, end });
  const text = replacement.map((line) => `${line}\n`).join("");
  return anchor && !text.includes(SECRET_MASK) ? { anchor, code: text } : null;
}
