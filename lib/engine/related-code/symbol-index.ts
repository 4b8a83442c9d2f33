import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import type { Codebase } from "./codebase.ts";
import { isLikelyDefinition } from "./definition-heuristic.ts";
import { memoizeByKey } from "./memoize.ts";
import { isBundle, isComment } from "./words.ts";

export type LinePredicate = (path: string, line: number) => boolean;

/** The occurrences in the head of the names that one part edits or uses. */
export type SymbolIndex = {
  head: Codebase;
  /** The lines of code that contain `name`. */
  listMentions(name: string): SearchHit[];
  /** The mentions that appear to define `name`. */
  listDeclarations(name: string): SearchHit[];
  /** The distinct paths of the results of `listDeclarations`. */
  listDeclaringPaths(name: string): string[];
  /** The number of files that appear to define `name`. */
  countDefiningFiles(name: string): number;
  /** Whether the diff already shows a given line. */
  isInDiff: LinePredicate;
  isRewritten: LinePredicate;
  /**
   * The maximum number of files that each retrieval strategy parses. It scales with the token budget, not with the
   * repository.
   */
  maxFileCount: number;
};

/** The occurrences of the names of all parts, which share the cached results. */
export type MentionIndex = Pick<SymbolIndex, "listMentions" | "listDeclarations" | "listDeclaringPaths">;

export function buildMentionIndex(hitsByName: Map<string, SearchHit[]>): MentionIndex {
  const listMentions = memoizeByKey(
    (name) => hitsByName.get(name)?.filter(({ path, text }) => !isComment(text) && !isBundle(path)) ?? [],
  );
  const listDeclarations = memoizeByKey((name) =>
    listMentions(name).filter(({ text }) => isLikelyDefinition(text, name)),
  );
  const listDeclaringPaths = memoizeByKey((name) => [
    ...new Set(listDeclarations(name).map(({ path }) => path)),
  ]);
  return { listMentions, listDeclarations, listDeclaringPaths };
}

/** Restricts `mentionIndex` to `names`, so that a part's related code does not depend on the other parts. */
export function buildSymbolIndex(
  mentionIndex: MentionIndex,
  names: Set<string>,
  options: Pick<SymbolIndex, "head" | "isInDiff" | "isRewritten" | "maxFileCount">,
): SymbolIndex {
  const listDeclaringPaths = (name: string): string[] =>
    names.has(name) ? mentionIndex.listDeclaringPaths(name) : [];
  return {
    ...options,
    listMentions: (name) => (names.has(name) ? mentionIndex.listMentions(name) : []),
    listDeclarations: (name) => (names.has(name) ? mentionIndex.listDeclarations(name) : []),
    listDeclaringPaths,
    countDefiningFiles: (name) => listDeclaringPaths(name).length,
  };
}

/** Returns the `items` that belong to the first `maxFileCount` distinct paths. */
export function limitToFirstFiles<Item extends { path: string }>(
  items: Item[],
  maxFileCount: number,
): Item[] {
  const paths = new Set([...new Set(items.map(({ path }) => path))].slice(0, maxFileCount));
  return items.filter(({ path }) => paths.has(path));
}
