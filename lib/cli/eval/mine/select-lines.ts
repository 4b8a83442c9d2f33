import type { LineOrigin } from "#/lib/adapters/git/blame.ts";
import { countChangedLines, type FileChange } from "#/lib/domain/diff/change.ts";
import { detectLanguage } from "#/lib/engine/related-code/languages.ts";
import { isComment, isTest } from "#/lib/engine/related-code/words.ts";

/** A larger fix is usually also a refactoring, whose lines do not locate the defect. */
const MAX_FIX_LINES = 60;
export const MAX_CHANGE_LINES = 2_000;

/**
 * Returns the source files among a fix's `files`, without tests. The result is empty if the fix is too large to locate
 * one defect.
 */
export function selectFixedFiles(files: FileChange[]): FileChange[] {
  const sourceFiles = files.filter(({ path }) => detectLanguage(path) !== undefined && !isTest(path));
  return countChangedLines(sourceFiles) <= MAX_FIX_LINES ? sourceFiles : [];
}

/** Returns the line numbers of the code that the fix removed or replaced. */
export function listRemovedCodeLines({ hunks }: FileChange): number[] {
  return hunks
    .flatMap(({ lines }) => lines)
    .filter(({ kind, text }) => kind === "removed" && /\w/.test(text) && !isComment(text))
    .flatMap(({ oldNumber }) => oldNumber ?? []);
}

/** Returns the entries of the commit that accounts for more than half of `origins`, or an empty array. */
export function selectMajorityOrigins(origins: LineOrigin[]): LineOrigin[] {
  const originGroups = Map.groupBy(origins, ({ commit }) => commit).values();
  return originGroups.find((commitOrigins) => commitOrigins.length > origins.length / 2) ?? [];
}
