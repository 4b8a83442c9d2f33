import { posix } from "node:path";
import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import type { CodeDefinition } from "#/lib/adapters/syntax/types.ts";
import type { Codebase } from "./codebase.ts";
import { isLikelyDefinition } from "./definition-heuristic.ts";
import { includesPath } from "./imports/resolver.ts";
import { isSameLanguage } from "./languages.ts";
import { findDefinitions, type MaskedFileReader } from "./masked-outline.ts";
import {
  listOccurrences,
  type NameReference,
  resolveReference,
  selectStrongestResolution,
} from "./resolve-reference.ts";
import { hasWord, isComment, isTest } from "./words.ts";

export type LocatedDefinition = CodeDefinition & { path: string };

/** Resolves names for the agent's tools. `path` is a file that uses or defines `name`. */
export type SymbolFinder = {
  /** Returns only the resolved definitions if there are any. Without `path`, it returns all that have the name. */
  findDefinitions(name: string, path?: string): Promise<LocatedDefinition[]>;
  /** Omits the `searchHits` that cannot refer to the definition of `name` as resolved in the file at `path`. */
  filterReferences(searchHits: SearchHit[], name: string, path: string): Promise<SearchHit[]>;
};

const MAX_REFERENCE_LINES = 10;

/** The unmasked `head` only selects files. Every returned definition is parsed from masked text. */
export function createSymbolFinder(head: Codebase, readMaskedFile: MaskedFileReader): SymbolFinder {
  async function listReferences(name: string, path: string): Promise<NameReference[]> {
    const file = await head.readFile(posix.normalize(path));
    const lines = file.lines.filter((text) => hasWord(text, name) && !isComment(text));
    return lines.slice(0, MAX_REFERENCE_LINES).map((text) => ({ file, text, name }));
  }

  async function findResolvedDefinitions(name: string, path?: string): Promise<LocatedDefinition[]> {
    const [references, resolver] = await Promise.all([
      path ? listReferences(name, path) : [],
      head.loadResolver(),
    ]);
    const occurrences = await Promise.all(
      references.map((reference) => listOccurrences(resolver, reference)),
    );
    const origins = occurrences.flat().flatMap(({ origin }) => origin ?? []);
    const names = [...new Set([name, ...origins.flatMap((origin) => origin.names)])].filter(
      (candidateName) => candidateName !== "default" || candidateName === name,
    );
    const isInScope = (hitPath: string): boolean =>
      hitPath === references[0]?.file.path || origins.some((origin) => includesPath(origin, hitPath));
    const definitions = await findDefinitions(
      await listFilesToParse(head, names, isInScope),
      names,
      readMaskedFile,
    );
    if (references.length === 0) return definitions;

    const resolutions = await Promise.all(
      definitions.map(async (definition) =>
        selectStrongestResolution(
          await Promise.all(references.map((reference) => resolveReference(resolver, reference, definition))),
        ),
      ),
    );
    const strongestResolution = selectStrongestResolution(resolutions);
    return definitions.filter(
      (_, index) => strongestResolution !== "unrelated" && resolutions[index] === strongestResolution,
    );
  }

  return {
    findDefinitions: findResolvedDefinitions,
    async filterReferences(searchHits, name, path) {
      const [definitions, resolver] = await Promise.all([
        findResolvedDefinitions(name, path),
        head.loadResolver(),
      ]);
      if (definitions.length === 0) return searchHits;
      const referenceFlags = await Promise.all(
        searchHits.map(async (hit) => {
          // A template, a query or a configuration file can name code that it cannot import.
          if (!isSameLanguage(hit.path, path)) return !resolver.hasModuleSystem(hit.path);
          const file = await head.readFile(hit.path);
          if (file.text === "") return true;
          const alias = hit.text.split(`${name} as `)[1]?.match(/^\w+/)?.[0];
          const isAliased = (await resolver.listBindings(hit.path)).some(
            ({ localName }) => localName === alias,
          );
          const reference = { file, text: hit.text, name: alias && isAliased ? alias : name };
          const resolutions = definitions.map((definition) =>
            resolveReference(resolver, reference, definition),
          );
          return selectStrongestResolution(await Promise.all(resolutions)) !== "unrelated";
        }),
      );
      return searchHits.filter((_, index) => referenceFlags[index]);
    },
  };
}

/**
 * Returns the paths that mention `names`, sorted by priority: likely definitions, then files in scope, then non-test
 * files.
 */
async function listFilesToParse(
  head: Codebase,
  names: string[],
  isInScope: (path: string) => boolean,
): Promise<string[]> {
  const rankedHits = [...(await head.findMentions(names))].flatMap(([name, searchHits]) =>
    searchHits.map(({ path, text }) => ({
      path,
      rank: Number(!isLikelyDefinition(text, name)) * 4 + Number(!isInScope(path)) * 2 + Number(isTest(path)),
    })),
  );
  return [...new Set(rankedHits.toSorted((a, b) => a.rank - b.rank).map(({ path }) => path))];
}
