import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import { EMPTY_OUTLINE, findEnclosingDefinition, parseOutline } from "#/lib/adapters/syntax/outline.ts";
import type { CodeDefinition, Outline } from "#/lib/adapters/syntax/types.ts";
import { MAX_FILE_BYTES } from "./codebase.ts";
import { memoizeByKey } from "./memoize.ts";

/** Returns the masked text of `path`. Outlines are built from masked text, so they cannot leak a secret. */
export type MaskedFileReader = (path: string) => Promise<string | null>;

const MAX_PARSED_FILE_COUNT = 20;

export async function findDefinitions(
  paths: string[],
  names: string[],
  readMaskedFile: MaskedFileReader,
): Promise<(CodeDefinition & { path: string })[]> {
  const definitionsByFile = paths.slice(0, MAX_PARSED_FILE_COUNT).map(async (path) => {
    const { definitions } = await loadMaskedOutline(path, readMaskedFile);
    return definitions.filter(({ name }) => names.includes(name)).map((symbol) => ({ ...symbol, path }));
  });
  return (await Promise.all(definitionsByFile)).flat();
}

/**
 * Returns a label for each of `searchHits`: "definition" if it defines `name`, else its enclosing definition, or null.
 */
export async function describeHits(
  searchHits: SearchHit[],
  name: string,
  readMaskedFile: MaskedFileReader,
): Promise<(string | null)[]> {
  const getOutline = memoizeByKey((path) => loadMaskedOutline(path, readMaskedFile));
  return Promise.all(
    searchHits.map(async ({ path, line }) => {
      const outline = await getOutline(path);
      const isAtHit = (symbol: { name: string; nameLine: number }): boolean =>
        symbol.name === name && symbol.nameLine === line;
      if (outline.definitions.some(isAtHit)) return "definition";
      const enclosingDefinition = findEnclosingDefinition(outline, line);
      return enclosingDefinition
        ? `${outline.calls.some(isAtHit) ? "call in" : "in"} ${enclosingDefinition.name}`
        : null;
    }),
  );
}

export async function loadMaskedOutline(path: string, readMaskedFile: MaskedFileReader): Promise<Outline> {
  const text = await readMaskedFile(path);
  return text && text.length <= MAX_FILE_BYTES ? parseOutline(path, text) : EMPTY_OUTLINE;
}
