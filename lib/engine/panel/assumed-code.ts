import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { isLockFile } from "#/lib/domain/diff/unreadable.ts";
import type { RawFinding } from "#/lib/domain/findings/finding.ts";
import type { CodeSearchQuery } from "#/lib/engine/agent/search-code.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { isDistinctive, isStopWord } from "#/lib/engine/related-code/words.ts";
import { readLinesIfValid, resolvePath } from "./cited-code.ts";
import { findDefinitionRanges, runSearch, type SearchResult, selectQueries } from "./code-queries.ts";

/**
 * `usageSearches` are the searches for the assumed names, and `shortFiles` are the assumed files that are attached
 * whole.
 */
export type AssumedCode = {
  definitions: CodeLocation[];
  shortFiles: CodeLocation[];
  usageSearches: SearchResult[];
};

/** `path` is the file from which `name` is resolved. */
type DefinitionQuery = { name: string; path: string | undefined };
type AssumptionQueries = { paths: string[]; definitions: DefinitionQuery[]; searches: CodeSearchQuery[] };

/**
 * A name with more than `definitionCount` definitions is ambiguous, and none is attached. `queryCount` applies to each
 * kind of query in one batch.
 */
const ASSUMED_CODE_LIMITS = { nameCount: 5, definitionCount: 3, shortFileLineCount: 120, queryCount: 40 };

/** Matches a code span that is one path or one qualified name, with optional call parentheses. */
const NAME_PATTERN = /^`([^\s`()]+|[^\s`]+\.\w+)(?:\(\))?`$/;
const IDENTIFIER_PATTERN = /^\w+(?:(?:\.|::)\w+)*$/;

/** Finds the code that the assumptions of one batch's `rawFindings` name. */
export async function findAssumedCode(
  maskedRepository: MaskedRepository,
  rawFindings: RawFinding[],
): Promise<AssumedCode> {
  const headPaths = await maskedRepository.head.listFiles();
  const queries = rawFindings.map((rawFinding) => parseAssumptions(headPaths, rawFinding));
  const runQueries = <Query, Result>(queryGroups: Query[][], runQuery: (query: Query) => Promise<Result>) =>
    Promise.all(selectQueries(queryGroups, ASSUMED_CODE_LIMITS.queryCount).map(runQuery));
  const [definitions, shortFiles, searchResults] = await Promise.all([
    runQueries(
      queries.map(({ definitions }) => definitions),
      (query) => findUnambiguousDefinitions(maskedRepository, query),
    ),
    runQueries(
      queries.map(({ paths }) => paths),
      (path) => findShortFileRange(maskedRepository, path),
    ),
    runQueries(
      queries.map(({ searches }) => searches),
      (query) => runSearch(maskedRepository, query),
    ),
  ]);
  // No role requested these searches, so those that are empty or too broad are omitted.
  const usageSearches = searchResults.flatMap((searchResult) =>
    searchResult?.hits.length && !searchResult.hasMore ? searchResult : [],
  );
  return { definitions: definitions.flat(), shortFiles: shortFiles.flat(), usageSearches };
}

/**
 * Resolves the names in backticks in `assumptions`. The named files are searched for the named identifiers, or for the
 * names in `title` if there are none. If no file is named, the repository is searched for each distinctive identifier.
 */
function parseAssumptions(
  headPaths: string[],
  { assumptions, title, location }: RawFinding,
): AssumptionQueries {
  const names = parseNames(assumptions);
  const paths = names
    .flatMap((name) => resolvePath(headPaths, name) ?? [])
    .filter((path) => !isLockFile(path));
  const identifiers = names.filter((name) => IDENTIFIER_PATTERN.test(name) && !resolvePath(headPaths, name));
  const terms =
    identifiers.length > 0 ? identifiers.map((name) => name.replace(/.*[.:]/, "")) : parseNames(title);
  const referencingPath = paths[0] ?? (location.start > 0 ? location.path : undefined);
  const searches =
    paths.length > 0
      ? paths.flatMap((searchPath) => terms.map((text) => ({ text, under: searchPath })))
      : terms.filter((text) => identifiers.length > 0 && isDistinctive(text)).map((text) => ({ text }));
  return { paths, definitions: identifiers.map((name) => ({ name, path: referencingPath })), searches };
}

function parseNames(text: string): string[] {
  const names = (text.match(/`[^`\n]+`/g) ?? [])
    .flatMap((span) => NAME_PATTERN.exec(span)?.[1] ?? [])
    .filter((name) => !isStopWord(name));
  return [...new Set(names)].slice(0, ASSUMED_CODE_LIMITS.nameCount);
}

/**
 * `path` can refer to a distinctive `name` without importing it, as in a string, so the lookup falls back to all files.
 */
async function findUnambiguousDefinitions(
  maskedRepository: MaskedRepository,
  { name, path }: DefinitionQuery,
): Promise<CodeLocation[]> {
  const resolvedRanges = await findDefinitionRanges(maskedRepository, name, path);
  const ranges =
    resolvedRanges.length === 0 && isDistinctive(name)
      ? await findDefinitionRanges(maskedRepository, name)
      : resolvedRanges;
  return ranges.length > ASSUMED_CODE_LIMITS.definitionCount ? [] : ranges;
}

async function findShortFileRange(maskedRepository: MaskedRepository, path: string): Promise<CodeLocation[]> {
  const lineCount = (await readLinesIfValid(maskedRepository, "head", path))?.length ?? 0;
  return lineCount > ASSUMED_CODE_LIMITS.shortFileLineCount
    ? []
    : [{ path, side: "head", start: 1, end: lineCount }];
}
