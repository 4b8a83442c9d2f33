import { isConfiguration, isSameLanguage, isSchema } from "./languages.ts";
import type { NameUse } from "./name-uses.ts";
import type { SnippetCandidate } from "./snippet-candidate.ts";
import type { SymbolIndex } from "./symbol-index.ts";
import { COMMON_NAME_LINE_WEIGHT, MIN_TEXT_MATCH_SCORE, TEXT_MATCH_WEIGHTS } from "./weights.ts";
import { isComment, isDistinctive, isTest, toggleNamingCase } from "./words.ts";

/** The maximum number of search hits for a name to count as rare. */
const MAX_RARE_NAME_HITS = 12;
/** A field is central to the change if it gains this many uses. */
const MIN_NEW_FIELD_USES = 3;
const MAX_ASSIGNMENT_COUNT = 4;

/**
 * Finds by text search, in any file type, the assignments to the fields in `nameUses` and other mentions of its rare
 * names.
 */
export function findTextualMatches(nameUses: NameUse[], symbolIndex: SymbolIndex): SnippetCandidate[] {
  return nameUses
    .filter(({ netCount }) => netCount !== 0)
    .flatMap((nameUse) => [
      ...findFieldAssignments(nameUse),
      ...findRareMentions(nameUse, symbolIndex),
      ...findCrossLanguageDeclarations(nameUse, symbolIndex),
    ])
    .filter(({ relevance }) => relevance >= MIN_TEXT_MATCH_SCORE);
}

/**
 * Finds the declaration and the assignments of the mutable field `name`. A single assignment only initializes the
 * field, and is omitted.
 */
function findFieldAssignments({
  name,
  role,
  hasOtherReceiver,
  file,
  score,
  netCount,
}: NameUse): SnippetCandidate[] {
  if (role !== "member" || hasOtherReceiver || netCount < MIN_NEW_FIELD_USES) return [];
  const { path, lines } = file.source;
  const assignmentPattern = new RegExp(String.raw`\b(?:this|self)(?:\.|->)${name} [-+|?]*= `);
  const assignmentLines = lines.flatMap((text, index) =>
    text.includes(name) && assignmentPattern.test(text) && !isComment(text) ? index + 1 : [],
  );
  if (assignmentLines.length < 2) return [];
  const relevance =
    (score * TEXT_MATCH_WEIGHTS.fieldAssignment * (isDistinctive(name) ? 1 : COMMON_NAME_LINE_WEIGHT)) /
    Math.sqrt(assignmentLines.length - 1);
  const declarationLines = file.head.definitions
    .filter((definition) => definition.name === name && definition.kind === "value" && definition.owner)
    .map(({ nameLine }) => nameLine);
  return [...declarationLines.slice(0, 1), ...assignmentLines.slice(-MAX_ASSIGNMENT_COUNT)].map((line) =>
    buildLineCandidate({ path, line }, `sets ${name}, which the diff uses`, relevance),
  );
}

/** Finds `name` in configuration and schema files, if it is rare and the diff removes it or reads it as a setting. */
function findRareMentions(
  { name, role, file, score, isDropped }: NameUse,
  symbolIndex: SymbolIndex,
): SnippetCandidate[] {
  const isSettingRead =
    (role === "member" || name === name.toUpperCase()) && !isConfiguration(file.source.path);
  const mentions = (isDropped || isSettingRead) && isDistinctive(name) ? symbolIndex.listMentions(name) : [];
  if (mentions.length > MAX_RARE_NAME_HITS) return [];
  const searchHits = mentions.filter(
    ({ path, line }) =>
      !symbolIndex.isInDiff(path, line) && !isTest(path) && (isConfiguration(path) || isSchema(path)),
  );
  const weight = role === "text" ? TEXT_MATCH_WEIGHTS.stringLiteral : 1;
  const relevance = (score * weight) / Math.sqrt(searchHits.length);
  const reason = `also has ${name}${isDropped ? ", which the diff takes out" : ""}`;
  return searchHits.map((hit) => buildLineCandidate(hit, reason, relevance));
}

/** Finds the declarations of a dropped `name` in other languages and naming cases, which no compiler checks. */
function findCrossLanguageDeclarations(
  { name, file, score, isDropped }: NameUse,
  symbolIndex: SymbolIndex,
): SnippetCandidate[] {
  if (!isDropped || !isDistinctive(name)) return [];
  const searchHits = symbolIndex
    .listDeclarations(toggleNamingCase(name))
    .filter(({ path }) => !isSameLanguage(path, file.source.path) && !isTest(path));
  const reason = `has ${name} in another spelling, and the diff takes that out`;
  const relevance = (TEXT_MATCH_WEIGHTS.otherLanguageDeclaration * score) / Math.sqrt(searchHits.length);
  return searchHits.slice(0, MAX_RARE_NAME_HITS).map((hit) => buildLineCandidate(hit, reason, relevance));
}

function buildLineCandidate(
  { path, line }: { path: string; line: number },
  reason: string,
  relevance: number,
): SnippetCandidate {
  return { path, reason, relevance, ranges: [{ start: line, end: line, score: relevance }] };
}
