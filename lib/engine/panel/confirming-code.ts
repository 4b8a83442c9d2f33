import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { RawFinding } from "#/lib/domain/findings/finding.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { findAssumedCode } from "./assumed-code.ts";
import type { SearchResult } from "./code-queries.ts";
import { findCalledFunctions, findOverlappingFunctions } from "./enclosing-functions.ts";
import { type CandidateLookup, runLookups } from "./lookups.ts";

/** `contextRanges` are the functions around the hits and those that the definitions call. */
export type ConfirmingCode = { ranges: CodeLocation[]; contextRanges: CodeLocation[]; summaries: string[] };

const MAX_FUNCTIONS_PER_SEARCH = 3;

/** Finds the code that confirms or refutes `reports`: the results of `lookups`, then what their assumptions name. */
export async function findConfirmingCode(
  maskedRepository: MaskedRepository,
  reports: RawFinding[],
  lookups: CandidateLookup[],
): Promise<ConfirmingCode> {
  const [lookupResults, { definitions, shortFiles, usageSearches }] = await Promise.all([
    runLookups(maskedRepository, lookups),
    findAssumedCode(maskedRepository, reports),
  ]);
  const contextRanges = await Promise.all([
    ...lookupResults.map((searchResult) => findHitFunctions(maskedRepository, searchResult)),
    ...definitions.map((definition) => findCalledFunctions(maskedRepository, definition)),
  ]);
  return {
    ranges: [
      ...lookupResults.flatMap(({ ranges }) => ranges),
      ...definitions,
      ...shortFiles,
      ...usageSearches.flatMap(({ ranges }) => ranges),
    ],
    contextRanges: contextRanges.flat(),
    summaries: [...lookupResults, ...usageSearches].map(({ summary }) => summary),
  };
}

async function findHitFunctions(
  maskedRepository: MaskedRepository,
  { hits }: SearchResult,
): Promise<CodeLocation[]> {
  const functionsByPosition = new Map<string, CodeLocation>();
  for (const { path, line } of hits) {
    if (functionsByPosition.size === MAX_FUNCTIONS_PER_SEARCH) break;
    const [outermostFunction] = await findOverlappingFunctions(maskedRepository, {
      path,
      side: "head",
      start: line,
      end: line,
    });
    if (outermostFunction) functionsByPosition.set(`${path}:${outermostFunction.start}`, outermostFunction);
  }
  return [...functionsByPosition.values()];
}
