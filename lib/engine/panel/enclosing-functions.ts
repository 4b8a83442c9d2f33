import type { Outline } from "#/lib/adapters/syntax/types.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { loadMaskedOutline } from "#/lib/engine/related-code/masked-outline.ts";
import { readLinesIfValid } from "./cited-code.ts";

/** A longer definition is not attached whole. */
const MAX_DEFINITION_LINES = 200;
const CALLEE_LIMITS = { functionCount: 4, lineCount: 60 };

/**
 * Returns the functions that overlap `range` and have at most `MAX_DEFINITION_LINES`. Values are included, because one
 * can contain a callback, as in `const handler = route.post(async () => …)`.
 */
export async function findOverlappingFunctions(
  maskedRepository: MaskedRepository,
  range: CodeLocation,
): Promise<(CodeLocation & { name: string })[]> {
  const { definitions } = await loadRangeOutline(maskedRepository, range);
  return definitions
    .filter(({ kind, start, end }) => kind !== "type" && end - start < MAX_DEFINITION_LINES)
    .filter(({ start, end }) => start <= range.end && range.start <= end)
    .map(({ name, start, end }) => ({ ...range, name, start, end }));
}

/** Returns the first short functions that `range` calls and that its own file defines. */
export async function findCalledFunctions(
  maskedRepository: MaskedRepository,
  range: CodeLocation,
): Promise<CodeLocation[]> {
  const { definitions, calls } = await loadRangeOutline(maskedRepository, range);
  const calledNames = new Set(
    calls.filter(({ nameLine }) => range.start <= nameLine && nameLine <= range.end).map(({ name }) => name),
  );
  return [...calledNames]
    .flatMap((name) => definitions.filter((definition) => definition.name === name))
    .filter(({ kind, start, end }) => kind === "function" && end - start < CALLEE_LIMITS.lineCount)
    .slice(0, CALLEE_LIMITS.functionCount)
    .map(({ start, end }) => ({ ...range, start, end }));
}

function loadRangeOutline(
  maskedRepository: MaskedRepository,
  { path, side }: CodeLocation,
): Promise<Outline> {
  return loadMaskedOutline(path, async () => {
    const lines = await readLinesIfValid(maskedRepository, side, path);
    return lines && `${lines.join("\n")}\n`;
  });
}
