import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import { isMinified } from "#/lib/domain/diff/unreadable.ts";
import { type MaskedRepository, readLines } from "#/lib/engine/brief/masked-repository.ts";
import { describeHits } from "#/lib/engine/related-code/masked-outline.ts";
import { findHitRanges } from "./hit-ranges.ts";
import { isKnownPath, UNKNOWN_PATH_NOTE } from "./known-path.ts";
import { formatListing } from "./listing.ts";

/** `under` and `isWholeWord` mirror the search tool's parameters. `under` is the file or directory to search. */
export type CodeSearchQuery = { text: string; under?: string; isWholeWord?: boolean };

const MAX_HITS = 50;
const MAX_LINE_CHARACTERS = 240;

/** Lists the lines that contain `text`, by file. `12:` starts a matching line and `12|` a context line. */
export async function searchCode(
  maskedRepository: MaskedRepository,
  query: CodeSearchQuery,
): Promise<string> {
  const { hits, hasMore, notes } = await findHits(maskedRepository, query);
  const ranges = await findHitRanges(maskedRepository, hits);
  const blocks = [...Map.groupBy(hits, ({ path }) => path)].map(async ([path, fileHits]) => {
    const lines = (await readLines(maskedRepository, "head", path)) ?? [];
    const hitLineNumbers = new Set(fileHits.map(({ line }) => line));
    const lineNumbers = ranges
      .filter((range) => range.path === path)
      .flatMap(({ start, end }) => Array.from({ length: end - start + 1 }, (_, index) => start + index));
    const rows = [...new Set(lineNumbers)].flatMap((lineNumber) => {
      const line = lines[lineNumber - 1];
      return line === undefined
        ? []
        : `${lineNumber}${hitLineNumbers.has(lineNumber) ? ":" : "|"}${truncateLine(line, query.text)}`;
    });
    return [`=== ${JSON.stringify(path)}`, ...rows].join("\n");
  });
  return formatListing([...(await Promise.all(blocks)), ...notes], hasMore);
}

/** If `path` is set, returns only the hits that resolve to the same definition as `name` does in that file. */
export async function findReferences(
  maskedRepository: MaskedRepository,
  { name, path, under: searchPath }: { name: string; path?: string; under?: string },
): Promise<string> {
  const {
    hits: allHits,
    hasMore,
    notes,
  } = await findHits(maskedRepository, { text: name, under: searchPath, isWholeWord: true });
  const hits = path ? await maskedRepository.symbols.filterReferences(allHits, name, path) : allHits;
  if (hits.length < allHits.length)
    notes.push(
      `[Lines omitted because ${name} refers to something else there: ${allHits.length - hits.length}.]`,
    );
  const labels = await describeHits(hits, name, maskedRepository.head.readFile);
  const rows = hits.map((hit, index) => {
    const label = labels[index] ? ` (${labels[index]})` : "";
    return `${hit.path}:${hit.line}${label}: ${truncateLine(hit.text.trim(), name)}`;
  });
  return formatListing([...rows, ...notes], hasMore);
}

export async function findHits(
  maskedRepository: MaskedRepository,
  { text, under: searchPath, isWholeWord = false }: CodeSearchQuery,
): Promise<{ hits: SearchHit[]; hasMore: boolean; notes: string[] }> {
  const { hits, hasMore } = await maskedRepository.head.search({
    text,
    isWholeWord,
    searchPath: searchPath || undefined,
    maxHitCount: MAX_HITS,
  });
  if (searchPath && hits.length === 0 && !isKnownPath(await maskedRepository.head.listFiles(), searchPath))
    return { hits, hasMore, notes: [UNKNOWN_PATH_NOTE] };
  const { minified: minifiedHits = [], readable: readableHits = [] } = Object.groupBy(hits, (hit) =>
    hit.path !== searchPath && isMinified(hit.path, hit.text) ? "minified" : "readable",
  );
  const skippedPaths = minifiedHits.map(({ path }) => JSON.stringify(path)).join(", ");
  const note = `[Matches in minified files were skipped, such as ${skippedPaths}. Pass one as "under" to search it.]`;
  return { hits: readableHits, hasMore, notes: minifiedHits.length > 0 ? [note] : [] };
}

/** Truncates `line` to `MAX_LINE_CHARACTERS` around `searchText`. */
function truncateLine(line: string, searchText: string): string {
  if (line.length <= MAX_LINE_CHARACTERS) return line;
  const start = Math.max(line.indexOf(searchText) - MAX_LINE_CHARACTERS / 2, 0);
  const end = start + MAX_LINE_CHARACTERS;
  return `${start > 0 ? "…" : ""}${line.slice(start, end).toWellFormed()}${end < line.length ? "…" : ""}`;
}
