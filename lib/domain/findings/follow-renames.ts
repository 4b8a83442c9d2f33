import { createPathMatcher } from "#/lib/domain/policy/globs.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { MAX_LESSON_PATH_CHARACTERS, toFileGlob } from "./lesson.ts";

export type FileRename = { oldPath: string; path: string };

/**
 * Returns the file renames of `pull`. Empty unless this sync is the first to detect its merge into the default
 * branch.
 */
export function listMergedRenames({ pull, snapshot, history }: PullState): FileRename[] {
  const isNewlyMerged = snapshot.state === "merged" && pull.state !== "merged";
  if (!isNewlyMerged || snapshot.baseRef !== snapshot.repository.defaultBranch) return [];
  const files = history.iterations.findLast(({ outcome }) => outcome?.scope)?.outcome?.scope?.files ?? [];
  return files.flatMap(({ oldPath, path }) => (oldPath ? { oldPath, path } : []));
}

/**
 * Adds a glob for each file that `renames` moves out of `globs`, within `MAX_LESSON_PATH_CHARACTERS`. The old globs
 * are retained, because other branches still have the old paths.
 */
export function addRenamedPathGlobs(globs: string[], renames: FileRename[]): string[] {
  const isMatch = createPathMatcher(globs);
  const extendedGlobs = [...globs];
  for (const { oldPath, path } of renames) {
    if (!isMatch(oldPath) || isMatch(path)) continue;
    const glob = toFileGlob(path);
    if ([...extendedGlobs, glob].join().length <= MAX_LESSON_PATH_CHARACTERS) extendedGlobs.push(glob);
  }
  return extendedGlobs;
}
