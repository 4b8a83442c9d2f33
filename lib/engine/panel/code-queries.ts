import { toNullIfIgnorable } from "#/lib/adapters/git/errors.ts";
import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { findHitRanges } from "#/lib/engine/agent/hit-ranges.ts";
import { isKnownPath, UNKNOWN_PATH_NOTE } from "#/lib/engine/agent/known-path.ts";
import { DEFINITION_LIMITS, selectDefinitions } from "#/lib/engine/agent/render-definitions.ts";
import { type CodeSearchQuery, findHits } from "#/lib/engine/agent/search-code.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";

/** `summary` has only the positions of `hits`, because their code is rendered with the other ranges, each line once. */
export type SearchResult = { summary: string; hits: SearchHit[]; hasMore: boolean; ranges: CodeLocation[] };

/** A longer matching line is listed, but its code is not attached. */
const MAX_HIT_CHARACTERS = 1_000;

/** Returns null if git rejects `query`. Set `shouldIncludeIgnoredFiles` only if `query` is from a tool call. */
export async function runSearch(
  maskedRepository: MaskedRepository,
  query: CodeSearchQuery,
  { shouldIncludeIgnoredFiles = false }: { shouldIncludeIgnoredFiles?: boolean } = {},
): Promise<SearchResult | null> {
  const header = `=== search ${JSON.stringify(query)}`;
  if (query.under && !isKnownPath(await maskedRepository.head.listFiles(), query.under))
    return { summary: `${header}\n${UNKNOWN_PATH_NOTE}`, hits: [], hasMore: false, ranges: [] };
  const searchOutput = await findHits(maskedRepository, query).catch(toNullIfIgnorable);
  if (!searchOutput) return null;
  const { hits: allHits, hasMore } = searchOutput;
  const hits = allHits.filter(({ path }) => shouldIncludeIgnoredFiles || !maskedRepository.isIgnored(path));
  const positions = [...Map.groupBy(hits, ({ path }) => path)].map(
    ([path, fileHits]) => `${path}:${fileHits.map(({ line }) => line).join(",")}`,
  );
  const summary = [
    header,
    ...(allHits.length > 0 ? positions : ["No source file matches."]),
    ...(hits.length < allHits.length ? ["[Matches in files that the policy ignores are omitted.]"] : []),
    ...(hasMore ? ["[There are more matches.]"] : []),
  ].join("\n");
  const hitRanges = await findHitRanges(
    maskedRepository,
    hits.filter(({ text }) => text.length <= MAX_HIT_CHARACTERS),
  );
  const ranges = hitRanges.map((range): CodeLocation => ({ ...range, side: "head" }));
  return { summary, hits, hasMore, ranges };
}

/**
 * Returns at most `maxCount` distinct queries. It takes the first of each of `queryGroups`, then the second, and so on,
 * so that one finding cannot displace the others.
 */
export function selectQueries<Query>(queryGroups: Query[][], maxCount: number): Query[] {
  const queries = queryGroups
    .flatMap((group) => group.map((query, index) => ({ query, index })))
    .toSorted((a, b) => a.index - b.index)
    .map(({ query }) => query);
  return [...new Map(queries.map((query) => [JSON.stringify(query), query])).values()].slice(0, maxCount);
}

/** Returns the ranges that `find_definition` shows for `name` and `path`. */
export async function findDefinitionRanges(
  maskedRepository: MaskedRepository,
  name: string,
  path?: string,
): Promise<CodeLocation[]> {
  const { definitions = [] } =
    (await selectDefinitions(maskedRepository, name, path).catch(toNullIfIgnorable)) ?? {};
  return definitions.slice(0, DEFINITION_LIMITS.definitionCount).map(({ path, start, end }) => ({
    path,
    side: "head",
    start,
    end: Math.min(end, start + DEFINITION_LIMITS.lineCount - 1),
  }));
}
