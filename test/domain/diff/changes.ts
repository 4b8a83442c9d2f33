import * as fc from "fast-check";
import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { createCommitHistory } from "#/test/support/commit-history.ts";
import { createRepository, type FileContentsByPath } from "#/test/support/git-repository.ts";

/**
 * Returns "line 1" to "line <lineCount>", with lines replaced by `edits`, keyed by line number. Null removes a line.
 */
export function buildNumberedLines(lineCount: number, edits: Record<number, string | null> = {}) {
  return Array.from({ length: lineCount }, (_, index) =>
    index + 1 in edits ? edits[index + 1] : `line ${index + 1}`,
  )
    .filter((line) => line !== null)
    .map((line) => `${line}\n`)
    .join("");
}

/** Commits `files` like `createCommitHistory`, but also creates a working tree, which takes several git processes. */
export async function createDiffFixture(files: FileContentsByPath) {
  const localRepository = createRepository();
  const base = localRepository.commitFiles(files, "Start");
  const repository = await openWorkingCopy(localRepository.dir);
  const diffCommits = (baseCommit: string, headCommit: string) =>
    repository.readDiff(baseCommit, { commit: headCommit });
  return { ...localRepository, repository, diffCommits, base };
}

export function computeTestDiff(oldFiles: FileContentsByPath, newFiles: FileContentsByPath) {
  const { base, commitFiles, diffCommits } = createCommitHistory(oldFiles);
  return diffCommits(base, commitFiles(newFiles));
}

export function listChangedLines(files) {
  return files
    .flatMap((file) => file.hunks.flatMap((hunk) => hunk.lines))
    .filter(({ kind }) => kind !== "context")
    .map(({ kind, text }) => `${kind === "added" ? "+" : "-"}${text}`);
}

const edgeCaseLineArbitrary = fc.constantFrom(
  ...["", "a", "b", "}", "\tc", "d\r", "é", "\uFEFFe", "nul\0", "x".repeat(300), "@@ -1 +1 @@"],
  ...[
    "diff --git a/f0.ts b/f0.ts",
    "-- a/f",
    "++ b/f",
    "\\ No newline at end of file",
    "Binary files differ",
  ],
);

/** `newText` is an edited copy of `oldText`. Both consist of lines that look like diff syntax. */
const edgeCasePairArbitrary = fc
  .tuple(
    fc.array(
      fc.tuple(
        edgeCaseLineArbitrary,
        fc.option(fc.array(edgeCaseLineArbitrary, { maxLength: 3 }), { freq: 2 }),
        fc.nat(3),
      ),
      {
        maxLength: 50,
        size: "max",
      },
    ),
    fc.constantFrom("", "\n"),
    fc.constantFrom("", "\n"),
  )
  .map(([lines, oldLineEnding, newLineEnding]) => ({
    oldText: lines.map(([line]) => line).join("\n") + oldLineEnding,
    newText:
      lines
        .flatMap(([line, replacementLines, editSelector]) =>
          editSelector === 0 ? (replacementLines ?? []) : line,
        )
        .join("\n") + newLineEnding,
  }));

/** Generates `fileCount` file pairs from `seed`, and diffs them in one commit to limit the number of git processes. */
export async function generateEdgeCaseChange(seed: number, fileCount: number) {
  const textPairsByPath = new Map(
    (await fc.sample(edgeCasePairArbitrary, { seed, numRuns: fileCount })).map((textPair, index) => [
      `f${index}.ts`,
      textPair,
    ]),
  );
  const buildSideFiles = (side) =>
    Object.fromEntries([...textPairsByPath].map(([path, textPair]) => [path, textPair[side]]));
  const [oldFiles, newFiles] = [buildSideFiles("oldText"), buildSideFiles("newText")];
  return { textPairsByPath, oldFiles, newFiles, files: await computeTestDiff(oldFiles, newFiles) };
}
