import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import type { LineSpan } from "#/lib/adapters/syntax/types.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { loadMaskedOutline } from "#/lib/engine/related-code/masked-outline.ts";
import { DEFINITION_LIMITS } from "./render-definitions.ts";

/**
 * Only the first `maxHitCount` hits have context lines, so that a broad search stays within a tool result's size limit.
 * The hits share `totalRadiusLines` lines per side, so a narrow search shows more of each.
 */
const CONTEXT_LIMITS = { maxHitCount: 15, totalRadiusLines: 45, maxRadiusLines: 15 };

/** Returns the lines to show for each of `hits`. In a narrow search, a hit on a function's name includes its body. */
export function findHitRanges(
  maskedRepository: MaskedRepository,
  hits: SearchHit[],
): Promise<(LineSpan & { path: string })[]> {
  const isNarrow = hits.length <= DEFINITION_LIMITS.definitionCount;
  return Promise.all(
    hits.map(async (hit, index) => {
      const radiusLines = getContextRadius(index, hits.length);
      const functionEndLine = isNarrow ? await findFunctionEnd(maskedRepository, hit) : hit.line;
      return {
        path: hit.path,
        start: hit.line - radiusLines,
        end: Math.max(hit.line + radiusLines, functionEndLine),
      };
    }),
  );
}

/** Returns the number of context lines on each side of the hit at `index`, among `hitCount` hits. */
function getContextRadius(index: number, hitCount: number): number {
  if (index >= CONTEXT_LIMITS.maxHitCount) return 0;
  return Math.min(
    Math.floor(CONTEXT_LIMITS.totalRadiusLines / Math.min(hitCount, CONTEXT_LIMITS.maxHitCount)),
    CONTEXT_LIMITS.maxRadiusLines,
  );
}

/** Returns the last line to show of the function whose name is on `line`, or `line` if there is no such function. */
async function findFunctionEnd(
  maskedRepository: MaskedRepository,
  { path, line }: SearchHit,
): Promise<number> {
  const { definitions } = await loadMaskedOutline(path, maskedRepository.head.readFile);
  const end = definitions.find(({ kind, nameLine }) => kind === "function" && nameLine === line)?.end ?? line;
  return Math.min(end, line + DEFINITION_LIMITS.lineCount - 1);
}
