import type { Repository } from "#/lib/adapters/git/repository.ts";
import type { FileChange } from "#/lib/domain/diff/change.ts";
import { loadDependencyList } from "./dependency-lists.ts";
import type { ChangeRange } from "./masked-repository.ts";
import { partitionByReadability, type UnreadFile } from "./partition-by-readability.ts";

export type LoadedFiles = {
  readableFiles: FileChange[];
  unreadFiles: UnreadFile[];
  /** The original diffs of the lock files that `readableFiles` has as dependency lists. */
  summarizedFiles: FileChange[];
};

/** The changed files of `range`, partitioned into readable and unread. */
export async function loadFiles(
  repository: Repository,
  range: ChangeRange,
  ignorePaths: string[],
): Promise<LoadedFiles> {
  const { readableFiles, unreadFiles } = await loadClassifiedFiles(repository, range, ignorePaths);
  const loadedFiles: LoadedFiles = { readableFiles, unreadFiles: [], summarizedFiles: [] };
  for (const { file, reason } of unreadFiles) {
    const listOrReason = reason === "lock_file" ? await loadDependencyList(repository, range, file) : reason;
    if (typeof listOrReason === "string") loadedFiles.unreadFiles.push({ file, reason: listOrReason });
    else {
      loadedFiles.readableFiles.push(listOrReason);
      loadedFiles.summarizedFiles.push(file);
    }
  }
  return loadedFiles;
}

/**
 * No review has read the content of a file that is renamed from an unread path, so that rename is returned as a
 * deletion and an addition of the whole file.
 */
async function loadClassifiedFiles(
  repository: Repository,
  { base, target, paths }: ChangeRange,
  ignorePaths: string[],
): Promise<{ readableFiles: FileChange[]; unreadFiles: UnreadFile[] }> {
  const classifyFiles = (files: FileChange[]) => partitionByReadability(repository, base, files, ignorePaths);
  const files = await repository.readDiff(base, target, paths);
  const classifiedFiles = await classifyFiles(files);
  const renames = classifiedFiles.readableFiles.filter(({ status }) => status === "renamed");
  if (renames.length === 0) return classifiedFiles;

  const oldPathClassification = await classifyFiles(renames.map((file) => ({ ...file, path: file.oldPath })));
  const unreadPaths = new Set(oldPathClassification.unreadFiles.map(({ file }) => file.path));
  const splitRenames = new Set(renames.filter(({ oldPath }) => unreadPaths.has(oldPath)));
  if (splitRenames.size === 0) return classifiedFiles;

  // Git detects a rename only when one diff includes both of its paths.
  const newPaths = new Set([...splitRenames].map(({ path }) => path));
  const [oldPathChanges, newPathChanges] = await Promise.all([
    repository.readDiff(base, target, [...unreadPaths]),
    repository.readDiff(base, target, [...newPaths]),
  ]);
  return classifyFiles([
    ...files.filter((file) => !splitRenames.has(file)),
    ...oldPathChanges.filter(({ path }) => unreadPaths.has(path)),
    ...newPathChanges
      .filter(({ path }) => newPaths.has(path))
      .map((file) => ({ ...file, isRenamedInGit: true as const })),
  ]);
}
