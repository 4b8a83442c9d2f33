import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { runSearch, type SearchResult, selectQueries } from "./code-queries.ts";
import type { FindingOutput, LookupOutput } from "./response-schemas.ts";
import { resolveSearchPath } from "./search-path.ts";

/** A search that a role requested to confirm the assumptions of candidate `number`. */
export type CandidateLookup = LookupOutput & { number: number };

const MAX_LOOKUPS_PER_FINDING = 4;
const MAX_LOOKUPS_PER_BATCH = 60;

export function parseLookups({ lookups = [] }: FindingOutput): LookupOutput[] {
  return lookups.filter(({ text }) => text.trim()).slice(0, MAX_LOOKUPS_PER_FINDING);
}

/** Runs at most `MAX_LOOKUPS_PER_BATCH` distinct searches of `lookups`. */
export async function runLookups(
  maskedRepository: MaskedRepository,
  lookups: CandidateLookup[],
): Promise<SearchResult[]> {
  const headPaths = await maskedRepository.head.listFiles();
  const queriesByCandidate = [...Map.groupBy(lookups, ({ number }) => number).values()].map(
    (candidateLookups) =>
      candidateLookups.map(({ text, under: searchPath }) => ({
        text,
        under: resolveSearchPath(headPaths, searchPath),
      })),
  );
  const searchResults = await Promise.all(
    selectQueries(queriesByCandidate, MAX_LOOKUPS_PER_BATCH).map((query) =>
      runSearch(maskedRepository, query),
    ),
  );
  return searchResults.filter((searchResult) => searchResult !== null);
}
