import { countDiffCharacters, type FileChange } from "./change.ts";

/** The maximum diff size. It equals about 100 parts, which cost far more than the default spending limit. */
export const MAX_READABLE_CHARACTERS = 16_000_000;

const MAX_LISTED_FILES = 3;

/** Returns null if the diff of `files` is within `MAX_READABLE_CHARACTERS`. */
export function getTooLargeReason(files: FileChange[]): string | null {
  const fileSizes = files.map(({ path, hunks }) => ({
    path,
    characterCount: countDiffCharacters(hunks),
  }));
  if (fileSizes.reduce((sum, { characterCount }) => sum + characterCount, 0) <= MAX_READABLE_CHARACTERS)
    return null;
  const largestFiles = fileSizes
    .toSorted((a, b) => b.characterCount - a.characterCount)
    .slice(0, MAX_LISTED_FILES);
  return (
    `The change is too large to review: its diff is over ${MAX_READABLE_CHARACTERS / 1e6} million characters, ` +
    `mostly in ${largestFiles.map(({ path }) => JSON.stringify(path)).join(", ")}. ` +
    "Split the change, or add the paths that need no review to ignore_paths"
  );
}
