import { posix } from "node:path";
import { type ImportResolver, includesPath } from "./imports/resolver.ts";
import type { NameUse } from "./name-uses.ts";
import { computePathProximity, estimateReferenceProbability } from "./reference-probability.ts";
import {
  type DefinitionRef,
  listOccurrences,
  type NameOccurrence,
  type NameReference,
  resolveReference,
  selectStrongestResolution,
} from "./resolve-reference.ts";
import { sortByScore } from "./snippet-candidate.ts";
import type { SymbolIndex } from "./symbol-index.ts";
import { DEPENDENCY_WEIGHTS } from "./weights.ts";
import { isTest, isTypeName } from "./words.ts";

/** An unparsed file that may contain the definition for `nameUse`, under one of `names`. */
export type DefiningFile = { path: string; nameUse: NameUse; names: string[]; score: number };

/** The maximum number of files that are resolved and parsed per use. */
const FILE_LIMITS = { resolvedFileCount: 40, parsedFileCount: 4 };

export function toReference({ file, text, name }: NameUse): NameReference {
  return { file: file.source, text, name };
}

/** Returns the files that the imports of `nameUse` resolve to, or else those that appear to define its name. */
export async function findDefiningFiles(nameUse: NameUse, symbolIndex: SymbolIndex): Promise<DefiningFile[]> {
  const { source, head } = nameUse.file;
  const resolver = await symbolIndex.head.loadResolver();
  const occurrences = await listOccurrences(resolver, toReference(nameUse));
  const origin = occurrences.find((occurrence) => occurrence.origin)?.origin;
  const names = [nameUse.name, ...(origin?.names ?? [])];
  const declaringPaths = symbolIndex.listDeclaringPaths(nameUse.name);

  const sameFilePaths = head.definitions.some(({ name }) => name === nameUse.name) ? [source.path] : [];
  // The search has no hits for an alias, and can miss a common name, so up to `FILE_LIMITS.parsedFileCount` imported
  // files are read directly.
  const trackedPaths = origin?.paths.filter(resolver.hasFile) ?? [];
  const importedPaths =
    trackedPaths.length <= FILE_LIMITS.parsedFileCount
      ? await filterByMention(trackedPaths, names, symbolIndex)
      : [];
  const resolvedPaths = new Set([
    ...sameFilePaths,
    ...importedPaths,
    ...declaringPaths.filter((path) => origin && includesPath(origin, path)),
  ]);
  const resolvedFiles = [...resolvedPaths].map((path) => ({ path, nameUse, names, score: nameUse.score }));
  if (resolvedFiles.length > 0 && !nameUse.hasOtherReceiver)
    return resolvedFiles.slice(0, FILE_LIMITS.parsedFileCount);

  const otherPaths = declaringPaths
    .filter((path) => !resolvedPaths.has(path) && (!isTest(path) || isTest(source.path)))
    // With many candidates, only path proximity is cheap enough to preselect them.
    .map((path) => ({ path, score: computePathProximity(path, source.path) }));
  const otherFiles = await Promise.all(
    sortByScore(otherPaths)
      .slice(0, FILE_LIMITS.resolvedFileCount)
      .map(async ({ path }) => {
        const probability = await estimateFileProbability(
          resolver,
          nameUse,
          occurrences,
          path,
          declaringPaths.length,
        );
        return { path, nameUse, names, score: nameUse.score * probability };
      }),
  );
  return [...resolvedFiles, ...sortByScore(otherFiles)]
    .filter(({ score }) => score >= DEPENDENCY_WEIGHTS.minScoreToParse)
    .slice(0, FILE_LIMITS.parsedFileCount);
}

async function filterByMention(paths: string[], names: string[], { head }: SymbolIndex): Promise<string[]> {
  const files = await Promise.all(paths.map(head.readFile));
  return files.filter((file) => names.some(file.hasWord)).map(({ path }) => path);
}

/**
 * Estimates the probability that the unparsed file at `path` defines `nameUse`. A member's owner is assumed to be its
 * type qualifier, its receiver's type or the file's name.
 */
async function estimateFileProbability(
  resolver: ImportResolver,
  nameUse: NameUse,
  occurrences: NameOccurrence[],
  path: string,
  definitionCount: number,
): Promise<number> {
  const { name, role, receiver, file } = nameUse;
  const owner =
    receiver && (isTypeName(receiver) ? receiver : file.source.inferTypes(receiver).at(0)?.at(-1));
  const kind = role === "call" ? "function" : role === "type" ? "type" : "value";
  const topLevelDefinition: DefinitionRef = { path, name, kind, owner: null };
  const member = { ...topLevelDefinition, owner: posix.parse(path).name };
  const canBeMember =
    nameUse.hasOtherReceiver || role === "member" || (role === "call" && !file.source.importsWord(name));
  const candidateDefinitions = canBeMember
    ? [topLevelDefinition, { ...member, owner: owner || member.owner }]
    : [topLevelDefinition];
  const resolution = selectStrongestResolution(
    await Promise.all(
      candidateDefinitions.map((definition) =>
        resolveReference(resolver, toReference(nameUse), definition, occurrences),
      ),
    ),
  );
  if (resolution !== "possible") return Number(resolution === "resolved");
  return estimateReferenceProbability(
    file.source,
    canBeMember ? member : topLevelDefinition,
    definitionCount,
  );
}
