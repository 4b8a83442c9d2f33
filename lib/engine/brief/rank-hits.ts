import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import { isMinified } from "#/lib/domain/diff/unreadable.ts";
import { isProse } from "#/lib/engine/related-code/languages.ts";
import { isBundle, isTest } from "#/lib/engine/related-code/words.ts";

/** Each hit requires masking its entire file, which is slow for a minified bundle. */
const MAX_MINIFIED_FILES = 3;

/**
 * Sorts `hits` by file type: source, tests, prose, bundles. Appends one hit for each of the first
 * `MAX_MINIFIED_FILES` minified files.
 */
export function rankHits(hits: SearchHit[]): SearchHit[] {
  const { minified: minifiedHits = [], readable: readableHits = [] } = Object.groupBy(
    hits,
    ({ path, text }) => (isMinified(path, text) ? "minified" : "readable"),
  );
  const getRank = ({ path }: SearchHit): number =>
    isBundle(path) ? 3 : isProse(path) ? 2 : Number(isTest(path));
  return [
    ...readableHits.toSorted((a, b) => getRank(a) - getRank(b)),
    ...new Map(minifiedHits.map((hit) => [hit.path, hit])).values().take(MAX_MINIFIED_FILES),
  ];
}
