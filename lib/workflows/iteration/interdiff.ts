import { GitError } from "#/lib/adapters/git/errors.ts";
import type { Repository } from "#/lib/adapters/git/repository.ts";
import type { FileChange } from "#/lib/domain/diff/change.ts";
import type { ReviewCoverage } from "#/lib/domain/diff/coverage.ts";
import { convertRevertedLockFiles } from "#/lib/engine/brief/dependency-lists.ts";
import { computeDiffSinceBaseline } from "#/lib/engine/brief/incremental-diff.ts";
import type { LoadedChange } from "#/lib/engine/brief/masked-repository.ts";
import type { IncrementalDiff } from "#/lib/engine/brief/render-parts.ts";

export type InterdiffSource = {
  repository: Repository;
  /** The diff from `earlierHead` to the current head. Null if `earlierHead` cannot be fetched after a force-push. */
  loadInterdiff(earlierHead: string): Promise<FileChange[] | null>;
};

/** `openWithCommits` reopens the mirror of `repository` with its commits and `extraCommits`. */
export function createInterdiffLoader(
  repository: Repository,
  head: string,
  openWithCommits: (...extraCommits: string[]) => Promise<unknown>,
): InterdiffSource["loadInterdiff"] {
  const interdiffsByHead = new Map<string, Promise<FileChange[] | null>>([[head, Promise.resolve([])]]);
  return (earlierHead) =>
    interdiffsByHead.getOrInsertComputed(earlierHead, () =>
      openWithCommits(earlierHead).then(
        () => repository.readDiff(earlierHead, { commit: head }),
        (error) => (error instanceof GitError ? openWithCommits().then(() => null) : Promise.reject(error)),
      ),
    );
}

/** Returns the whole change unless `baseline` can be fetched and its `coverage` has `version` 2. */
export async function loadIncrementalDiff(
  { repository, loadInterdiff }: InterdiffSource,
  change: LoadedChange,
  head: string,
  baseline?: { head: string; coverage: ReviewCoverage | undefined; hasSameBase: boolean },
): Promise<IncrementalDiff> {
  const coverage = baseline?.coverage;
  const interdiff = baseline && coverage?.version === 2 && (await loadInterdiff(baseline.head));
  if (!interdiff) return { files: change.maskedRepository.change, revertedFiles: [], newLines: null };
  const range = { base: baseline.head, target: { commit: head } };
  return computeDiffSinceBaseline(change.unmaskedFiles, {
    ...baseline,
    coverage,
    interdiff: await convertRevertedLockFiles(repository, range, interdiff, {
      coverage,
      files: change.unmaskedFiles,
    }),
  });
}
