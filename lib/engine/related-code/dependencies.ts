import { getQualifiedName, isInScope, isPrototype } from "#/lib/adapters/syntax/outline.ts";
import type { CodeDefinition } from "#/lib/adapters/syntax/types.ts";
import { type DefiningFile, findDefiningFiles, toReference } from "./defining-files.ts";
import { isInformativeDefinition } from "./informative-definition.ts";
import type { NameUse } from "./name-uses.ts";
import {
  estimateReferenceProbability,
  isQualifiedByOwner,
  scoreReceiverType,
} from "./reference-probability.ts";
import { isMember, resolveReference } from "./resolve-reference.ts";
import { buildDefinitionRanges, type SnippetCandidate, sortByScore } from "./snippet-candidate.ts";
import { limitToFirstFiles, type SymbolIndex } from "./symbol-index.ts";
import { hasOnlyUnusedFields, isPossibleTarget } from "./use-target.ts";
import { DEPENDENCY_WEIGHTS, MIN_CANDIDATE_SCORE, UNRESOLVED_MATCH_THRESHOLDS } from "./weights.ts";
import { countLinesWithWord, isDistinctive } from "./words.ts";

type DefinitionMatch = {
  path: string;
  nameUse: NameUse;
  sourceLines: string[];
  definition: CodeDefinition;
  isResolved: boolean;
  score: number;
};

/** Returns the definitions of the functions, types and values that `nameUses` refer to. */
export async function findDependencies(
  nameUses: NameUse[],
  symbolIndex: SymbolIndex,
): Promise<SnippetCandidate[]> {
  const unexplainedUses = nameUses.filter(
    (nameUse) => nameUse.score >= MIN_CANDIDATE_SCORE && isUnexplainedUse(nameUse, symbolIndex),
  );
  const files = await Promise.all(unexplainedUses.map((nameUse) => findDefiningFiles(nameUse, symbolIndex)));
  const matches = await Promise.all(
    limitToFirstFiles(sortByScore(files.flat()), symbolIndex.maxFileCount * 2).map((file) =>
      matchDefinitions(file, symbolIndex),
    ),
  );
  return [...Map.groupBy(sortByScore(matches.flat()), ({ nameUse }) => nameUse).values()]
    .flatMap((useMatches) => selectMatch(useMatches) ?? [])
    .filter(
      ({ path, definition, sourceLines }) =>
        isInformativeDefinition(definition, sourceLines) && !isEditedInPart(path, definition, symbolIndex),
    )
    .map(({ path, nameUse, sourceLines, definition, isResolved, score }) => ({
      path,
      reason: `${isResolved ? "defines" : "may define"} ${getQualifiedName(definition)}, which the diff ${nameUse.role === "call" ? "calls" : "uses"}`,
      relevance: score,
      ranges: buildDefinitionRanges(definition, sourceLines, score),
    }));
}

/**
 * Whether the change introduces a use of `name` to a `file` that rarely uses it. A rare type in an edited signature
 * also counts, because it is a part of the new contract.
 */
function isUnexplainedUse(
  { name, role, file, headLine, lineKind, isNew }: NameUse,
  { listMentions }: SymbolIndex,
): boolean {
  const { establishedLineCount, maxMentionCount, maxRareMentionCount } = DEPENDENCY_WEIGHTS;
  const mentionCount = listMentions(name).length;
  // Without a mention the name was not searched, so it may be a common utility.
  const isRare =
    mentionCount > 0
      ? mentionCount <= maxMentionCount
      : file.head.definitions.some((definition) => definition.name === name);
  if (!isRare) return false;
  if (isNew) return countLinesWithWord(file.oldText, name, establishedLineCount) < establishedLineCount;
  return (
    role === "type" &&
    lineKind === "added" &&
    mentionCount <= maxRareMentionCount &&
    file.head.definitions.some(({ kind, nameLine }) => kind === "function" && nameLine === headLine)
  );
}

/**
 * Whether the part's diff changes a line from `start` to `end` of `path`. Such a definition is omitted, because the
 * diff shows a type's edited members, and `findEnclosingCode` selects a changed function.
 */
function isEditedInPart(
  path: string,
  { start, end }: CodeDefinition,
  { isInDiff, isRewritten }: SymbolIndex,
): boolean {
  for (let line = start; line <= end; line++)
    if (isInDiff(path, line) && isRewritten(path, line)) return true;
  return false;
}

async function matchDefinitions(
  { path, nameUse, names }: DefiningFile,
  symbolIndex: SymbolIndex,
): Promise<DefinitionMatch[]> {
  const { head, countDefiningFiles } = symbolIndex;
  const [{ definitions }, { lines }, resolver] = await Promise.all([
    head.loadOutline(path),
    head.readFile(path),
    head.loadResolver(),
  ]);
  const isOwnFile = path === nameUse.file.source.path && !nameUse.hasOtherReceiver;
  const matches = definitions
    .filter(({ name }) => names.includes(name))
    .filter(
      (definition) =>
        !definition.isLocal || (isOwnFile && isInScope(definition, nameUse.headLine, definitions)),
    )
    // A definition's own header is not a use of it.
    .filter(({ nameLine }) => path !== nameUse.file.source.path || nameLine !== nameUse.headLine)
    .filter((definition) => isPossibleTarget(definition, nameUse))
    .filter((definition) => !hasOnlyUnusedFields(definition, definitions, nameUse))
    .map(async (definition) => {
      const definitionRef = { ...definition, path };
      const resolution = await resolveReference(resolver, toReference(nameUse), definitionRef);
      if (resolution === "unrelated") return [];
      const isResolved = resolution === "resolved";
      const isUnique =
        isDistinctive(nameUse.name) &&
        countDefiningFiles(nameUse.name) <= 1 &&
        scoreReceiverType(toReference(nameUse), nameUse.headLine, definition.owner) === 1;
      if (!isResolved && isMember(definition) && !isUnique && !isQualifiedByOwner(nameUse.text, definition))
        return [];
      const probability = isResolved
        ? 1
        : estimateReferenceProbability(nameUse.file.source, definitionRef, countDefiningFiles(nameUse.name));
      if (probability < UNRESOLVED_MATCH_THRESHOLDS.minProbability) return [];
      return [
        { path, nameUse, sourceLines: lines, definition, isResolved, score: nameUse.score * probability },
      ];
    });
  return (await Promise.all(matches)).flat();
}

/**
 * Returns the best of one use's `matches`, preferring resolved ones. Undefined if they are ambiguous, as overloads are.
 */
function selectMatch(matches: DefinitionMatch[]): DefinitionMatch | undefined {
  const resolvedMatches = matches.filter(({ isResolved }) => isResolved);
  const bestMatches = resolvedMatches.length > 0 ? resolvedMatches : matches;
  const implementations = bestMatches.filter(({ definition }) => !isPrototype(definition));
  const functionCount = implementations.filter(({ definition }) => definition.kind === "function").length;
  // A type's additional definitions are its constructor and its Rust `impl` blocks.
  return functionCount > 1
    ? undefined
    : (implementations.findLast(({ definition }) => definition.kind === "function") ??
        implementations[0] ??
        bestMatches[0]);
}
