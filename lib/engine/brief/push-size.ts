import { countChangedLines } from "#/lib/domain/diff/change.ts";
import type { IncrementalDiff } from "./render-parts.ts";

/**
 * Counts the changed lines that no complete review has covered. A file that the last review covered is measured by
 * the diff in `push`, and any other file by its whole diff. Returns undefined if there is no push to measure: in a
 * first or full review, and after a change of base.
 */
export function countPushedLines({ push, files }: IncrementalDiff): number | undefined {
  if (!push) return undefined;
  const uncoveredPaths = new Set(push.uncoveredPaths);
  const pushedFiles = push.files.filter(({ path }) => !uncoveredPaths.has(path));
  const pushedPaths = new Set(pushedFiles.map(({ path }) => path));
  return countChangedLines([...pushedFiles, ...files.filter(({ path }) => !pushedPaths.has(path))]);
}
