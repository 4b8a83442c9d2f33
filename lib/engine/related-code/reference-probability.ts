import { posix } from "node:path";
import type { SourceFile } from "./codebase.ts";
import { detectLanguage, isSchema } from "./languages.ts";
import { memoizeByPath } from "./memoize.ts";
import { inferVariableTypes, listAccesses } from "./receivers.ts";
import type { DefinitionRef, NameReference } from "./resolve-reference.ts";
import { OTHER_RECEIVER_TYPE_WEIGHT, PROXIMITY_WEIGHTS, REFERENCE_PROBABILITIES } from "./weights.ts";
import { hasWord, isDistinctive, isTypeName, listWordIndexes } from "./words.ts";

/** Files that are imported by the name of their directory. */
const DIRECTORY_MODULE_PATTERN = /(?:^|\/)(?:index|mod|lib|__init__)\.\w+$|\.(?:go|cs)$/;
const CAPITALISED_FIELDS_PATH_PATTERN = /\.(?:go|cs)$/;
const QUALIFIER_PATTERN = /\b(\w+)(?:\.|::)$/;
const MEMBER_SEPARATOR_PATTERN = /\.|::|->/;
const RECEIVER_LOOKBEHIND_LINES = 20;

const listDirectories = memoizeByPath((path) => path.split("/").slice(0, -1));
const getModuleName = memoizeByPath((path) =>
  DIRECTORY_MODULE_PATTERN.test(path) ? posix.basename(posix.dirname(path)) : posix.parse(path).name,
);

/**
 * Estimates the probability that the name in `file` refers to `definition`. For an unresolved name, the evidence is the
 * file's imports, words and path, and `definitionCount`, the number of files that define the name.
 */
export function estimateReferenceProbability(
  file: SourceFile,
  definition: DefinitionRef,
  definitionCount: number,
): number {
  const isDistinctiveName = isDistinctive(definition.name);
  if (isSchema(definition.path))
    return REFERENCE_PROBABILITIES.name.distinctive / Math.max(definitionCount, 1);
  if (file.path === definition.path)
    return REFERENCE_PROBABILITIES.sameFile[isDistinctiveName ? "distinctive" : "common"];
  const isModuleImported = file.importsWord(getModuleName(definition.path));
  const isSameDirectory = posix.dirname(file.path) === posix.dirname(definition.path);
  // In Go, a type of another package cannot be named without importing that package.
  const canNameOwner = isSameDirectory || isModuleImported || !file.path.endsWith(".go");
  const isOwnerMentioned = definition.owner !== null && canNameOwner && file.hasWord(definition.owner);

  // Many types can have a field of the same name, even a distinctive one.
  const isField = definition.kind === "value" && definition.owner !== null;

  const evidenceProbabilities = [
    ((isDistinctiveName ? REFERENCE_PROBABILITIES.name.distinctive : REFERENCE_PROBABILITIES.name.common) /
      Math.max(definitionCount, 1)) *
      (isField ? REFERENCE_PROBABILITIES.fieldNameFactor : 1),
    isModuleImported
      ? definition.owner === null || (isDistinctiveName && !isField)
        ? REFERENCE_PROBABILITIES.importsModule.default
        : REFERENCE_PROBABILITIES.importsModule.commonMember
      : 0,
    isOwnerMentioned
      ? isDistinctiveName
        ? REFERENCE_PROBABILITIES.mentionsOwner.distinctive
        : REFERENCE_PROBABILITIES.mentionsOwner.common
      : 0,
    isSameDirectory
      ? isField && !isDistinctiveName
        ? REFERENCE_PROBABILITIES.sameDirectory.commonField
        : REFERENCE_PROBABILITIES.sameDirectory.default
      : 0,
    definition.owner === null && file.importsWord(definition.name)
      ? REFERENCE_PROBABILITIES.importsName / Math.max(definitionCount, 1)
      : 0,
  ];
  const missProbability = evidenceProbabilities.reduce(
    (product, probability) => product * (1 - probability),
    1,
  );
  return (1 - missProbability) * computePathProximity(file.path, definition.path);
}

/**
 * Returns a factor on the probability that `name` at `line` is the member of `owner`, from its receivers' types. A
 * declaration shortly before `line` takes precedence over the file's other variables of the same name.
 */
export function scoreReceiverType(
  { file, text, name }: NameReference,
  line: number,
  owner: string | null,
): number {
  const precedingLines = file.lines.slice(Math.max(line - RECEIVER_LOOKBEHIND_LINES, 0), line);
  const types = listAccesses(text, name).flatMap((access) => {
    if (access.kind !== "qualified") return [];
    const receiver = access.qualifiers.at(-1) ?? "";
    const mentions = precedingLines.filter((precedingLine) => precedingLine.includes(receiver));
    return inferVariableTypes(file.path, mentions).get(receiver) ?? file.inferTypes(receiver);
  });
  const hasOtherType = types.length > 0 && types.every((segments) => segments.join(".") !== owner);
  return owner !== null && hasOtherType ? OTHER_RECEIVER_TYPE_WEIGHT : 1;
}

/** Returns whether `line` qualifies `name` with `owner`, as in `Cart::new` or `@cart.total`. */
export function isQualifiedByOwner(
  line: string,
  { name, owner }: Pick<DefinitionRef, "name" | "owner">,
): boolean {
  if (owner === null || !MEMBER_SEPARATOR_PATTERN.test(line)) return false;
  const normalizeIdentifier = (text: string): string => text.replaceAll("_", "").toLowerCase();
  const text = normalizeIdentifier(line);
  if (!text.includes(normalizeIdentifier(owner))) return false;
  return [".", "?.", "::", "->"].some((separator) =>
    hasWord(text, normalizeIdentifier(owner + separator + name)),
  );
}

/**
 * Returns whether `text` qualifies `name` only with other types, as `Bill.parse` does for `Cart.parse`. Inheritance is
 * ignored. Go and C# are excluded, because a capitalised qualifier there is often a field.
 */
export function isQualifiedByOtherType(
  { path, text }: { path: string; text: string },
  { name, owner }: Pick<DefinitionRef, "name" | "owner">,
): boolean {
  if (owner === null || owner === name || CAPITALISED_FIELDS_PATH_PATTERN.test(path)) return false;
  const qualifiers = listWordIndexes(text, name).flatMap(
    (index) => QUALIFIER_PATTERN.exec(text.slice(0, index))?.[1] ?? [],
  );
  return (
    qualifiers.length > 0 && qualifiers.every((qualifier) => qualifier !== owner && isTypeName(qualifier))
  );
}

/** Scores from 0 to 1 how related `pathA` and `pathB` are, by language and shared directories. */
export function computePathProximity(pathA: string, pathB: string): number {
  if (pathA === pathB) return 1;
  const [directoriesA, directoriesB] = [listDirectories(pathA), listDirectories(pathB)];
  const [languageA, languageB] = [detectLanguage(pathA), detectLanguage(pathB)];
  const divergenceIndex = directoriesA.findIndex((directory, depth) => directory !== directoriesB[depth]);
  const sharedFraction =
    (divergenceIndex < 0 ? directoriesA.length : divergenceIndex) /
    Math.max(directoriesA.length, directoriesB.length, 1);
  const languageFactor =
    languageA === languageB
      ? 1
      : languageA && languageB
        ? PROXIMITY_WEIGHTS.otherLanguage
        : PROXIMITY_WEIGHTS.unknownLanguage;
  return languageFactor * (PROXIMITY_WEIGHTS.base + PROXIMITY_WEIGHTS.sharedDirectories * sharedFraction);
}
