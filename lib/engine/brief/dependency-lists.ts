import type { GitTarget, Repository } from "#/lib/adapters/git/repository.ts";
import type { DiffLine, FileChange } from "#/lib/domain/diff/change.ts";
import type { ReviewCoverage } from "#/lib/domain/diff/coverage.ts";
import { summarizeLockFile } from "#/lib/domain/diff/lockfiles/summarize.ts";
import type { LockFileFailure } from "#/lib/domain/diff/unread-reason.ts";

type CommitRange = { base: string | null; target: GitTarget };

/** Limits the time for which parsing blocks the event loop. */
const MAX_LOCK_FILE_BYTES = 8 * 2 ** 20;
/**
 * The maximum length of a dependency list. It equals five parts, and fits a new lock file with about 3,000 npm
 * packages.
 */
const MAX_LIST_CHARACTERS = 800_000;

/**
 * Returns lock file `file` with one hunk that lists its dependency changes from `base` to `target`. Returns a failure
 * code if the file has no parser, does not parse, or exceeds a limit.
 */
export async function loadDependencyList(
  repository: Pick<Repository, "getSnapshot">,
  { base, target }: CommitRange,
  file: FileChange,
): Promise<FileChange | LockFileFailure> {
  // A moved lock file applies to another project, so all of its packages are listed as added.
  const hasOldVersion = base !== null && (file.status === "modified" || file.status === "deleted");
  const hasNewVersion = file.status !== "deleted";
  const readVersion = (version: GitTarget): Promise<string | null> =>
    repository.getSnapshot(version).readSmallFile(file.path, MAX_LOCK_FILE_BYTES);
  const [oldText, newText] = await Promise.all([
    hasOldVersion ? readVersion({ commit: base }) : null,
    hasNewVersion ? readVersion(target) : null,
  ]);
  if ((hasOldVersion && oldText === null) || (hasNewVersion && newText === null))
    return "lock_file_too_large";

  const linesOrFailure = await summarizeLockFile(file.path, oldText, newText);
  if (typeof linesOrFailure === "string") return linesOrFailure;
  if (linesOrFailure.join("\n").length > MAX_LIST_CHARACTERS) return "lock_file_too_large";
  const lines = linesOrFailure.map(
    (text, index): DiffLine => ({ kind: "added", text, oldNumber: null, newNumber: index + 1 }),
  );
  const hunk = { oldStart: 0, oldLineCount: 0, newStart: 1, newLineCount: lines.length, lines };
  return { ...file, conversion: "dependency_list", hunks: [hunk] };
}

/**
 * Converts each lock file in `interdiff`, the diff of `range`, that is in `coverage` and that is no longer among `files`.
 * Its dependency list then shows what the push reverted.
 */
export function convertRevertedLockFiles(
  repository: Pick<Repository, "getSnapshot">,
  range: CommitRange,
  interdiff: FileChange[],
  { coverage, files }: { coverage: ReviewCoverage; files: FileChange[] },
): Promise<FileChange[]> {
  const revertedPaths = new Set(
    coverage.files.flatMap(({ path, conversion }) => (conversion === "dependency_list" ? path : [])),
  ).difference(new Set(files.map(({ path }) => path)));
  return Promise.all(
    interdiff.map(async (interdiffFile) => {
      if (!revertedPaths.has(interdiffFile.path)) return interdiffFile;
      const listOrFailure = await loadDependencyList(repository, range, interdiffFile);
      return typeof listOrFailure === "string" ? interdiffFile : listOrFailure;
    }),
  );
}
