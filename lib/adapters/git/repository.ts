import { realpath, stat } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import type { FileChange } from "#/lib/domain/diff/change.ts";
import { createBlobReader } from "./blobs.ts";
import { findCurrentBranch, findDefaultBranch, listRemoteUrls } from "./branches.ts";
import { findCommit, findMergeBase, findParentCommit, listCommitMessages, resolveCommit } from "./commits.ts";
import { readDiff } from "./diff.ts";
import { readEntry, type TreeEntry } from "./entries.ts";
import { GitError } from "./errors.ts";
import { EMPTY_SNAPSHOT, openSnapshot } from "./open-snapshot.ts";
import { createOutputCache, type OutputCache } from "./output-cache.ts";
import { createGit, type Git, getHookIndexFile } from "./process.ts";
import type { GitSnapshot } from "./snapshot.ts";
import { type GitSource, type GitTarget, splitAtNul, toPathspecArguments } from "./source.ts";
import { addToTemporaryIndex } from "./untracked-index.ts";
import { compareWorkingLfsFiles } from "./working-lfs.ts";

export type { GitTarget };

export type Repository = {
  /** Returns the SHA of the commit that `ref` names. */
  resolveCommit(ref: string): Promise<string>;
  /** Returns the SHA of HEAD, or null if the repository has no commits. */
  findHead(): Promise<string | null>;
  /** Returns the SHA of the first parent of `commit`, or null for a root commit. */
  findParent(commit: string): Promise<string | null>;
  findMergeBase(firstRef: string, secondRef: string): Promise<string>;
  /** A null `base` is the empty tree. `paths` are relative to the repository root. */
  readDiff(base: string | null, targetRevision: GitTarget, paths?: string[]): Promise<FileChange[]>;
  /** Returns an empty snapshot if `targetRevision` is null. */
  getSnapshot(targetRevision: GitTarget | null): GitSnapshot;
  /** Returns the messages of the latest `maxCommitCount` commits in `base..head`, oldest first. */
  listCommitMessages(base: string, head: string, maxCommitCount: number): Promise<string[]>;
  listUntrackedFiles(paths?: string[]): Promise<string[]>;
  /** Lists the files under `paths` whose working copy differs from the index. */
  listUnstagedFiles(paths?: string[]): Promise<string[]>;
  resolveTree(commit: string): Promise<string>;
  readEntry(commit: string, path: string): Promise<TreeEntry>;
};

export type WorkingCopy = Repository & {
  root: string;
  /** The opened directory relative to `root`, with no trailing slash. Empty for the root itself. */
  prefix: string;
  /** Lists the tracked files under `paths` that differ from HEAD, in the index or in the working tree. */
  listUncommittedFiles(paths?: string[]): Promise<string[]>;
  findDefaultBranch(): Promise<string | null>;
  findCurrentBranch(): Promise<string | null>;
  listRemoteUrls(): Promise<string[]>;
  /** Returns a view of this working copy in which the untracked files under `paths` count as added. */
  withUntrackedFiles(paths: string[] | undefined, cleanup: DisposableStack): Promise<WorkingCopy>;
};

export function createRepository(
  git: Git,
  root: string | null,
  cache: OutputCache = createOutputCache(),
): Repository {
  const gitSource: GitSource = { git, root, readBlob: createBlobReader(git, cache) };
  const snapshotsByCommit = new Map<string, GitSnapshot>();

  /** A commit is immutable, so its snapshot is cached. */
  function getSnapshot(targetRevision: GitTarget | null): GitSnapshot {
    if (targetRevision === null) return EMPTY_SNAPSHOT;
    if (typeof targetRevision === "string") return openSnapshot(gitSource, targetRevision);
    return snapshotsByCommit.getOrInsertComputed(targetRevision.commit, () =>
      openSnapshot(gitSource, targetRevision),
    );
  }

  return {
    resolveCommit: (ref) => resolveCommit(git, ref),
    findHead: () => findCommit(git, "HEAD"),
    findParent: (commit) => findParentCommit(git, commit),
    findMergeBase: (firstRef, secondRef) => findMergeBase(git, firstRef, secondRef),
    readDiff: (base, targetRevision, paths) => readDiff(gitSource, base, targetRevision, paths),
    getSnapshot,
    listCommitMessages: (base, head, maxCommitCount) => listCommitMessages(git, base, head, maxCommitCount),
    listUnstagedFiles: (paths) => listUnstagedPaths(gitSource, paths),
    resolveTree: async (commit) =>
      (await git.run(["rev-parse", "--verify", "--end-of-options", `${commit}^{tree}`])).trim(),
    readEntry: (commit, path) => readEntry(gitSource, commit, path),
    listUntrackedFiles: async (paths) =>
      splitAtNul(
        await git.run(["ls-files", "--others", "--exclude-standard", "-z", ...toPathspecArguments(paths)]),
      ),
  };
}

async function listUnstagedPaths(gitSource: GitSource, paths?: string[]): Promise<string[]> {
  const [modifiedOutput, lfsFiles] = await Promise.all([
    gitSource.git.run(["ls-files", "--modified", "-z", ...toPathspecArguments(paths)]),
    compareWorkingLfsFiles(gitSource, null, paths),
  ]);
  const unchangedPaths = new Set(lfsFiles.filter(({ change }) => !change).map(({ path }) => path));
  return splitAtNul(modifiedOutput).filter((path) => !unchangedPaths.has(path));
}

export async function openWorkingCopy(directory: string): Promise<WorkingCopy> {
  const stats = await stat(directory).catch(() => null);
  if (!stats?.isDirectory()) throw new GitError(`"${directory}" is not a directory`);

  const cwd = await realpath(directory);
  const root = await resolveGitPath(createGit({ cwd }), "--show-toplevel").catch((error: Error) => {
    if (!error.message.includes("not a git repository")) throw error;
    throw new GitError(`"${directory}" is not in a git repository; run this in a git clone, or pass -C`, {
      cause: error,
    });
  });

  const git = createGit({ cwd: root });
  const [env, config] = await Promise.all([getHookEnvironment(git, root), buildFilterOverrides(git)]);
  const prefix = relative(root, cwd).replaceAll(sep, "/");
  return createWorkingCopy(git.withOptions({ env, config }), root, prefix);
}

function createWorkingCopy(git: Git, root: string, prefix: string): WorkingCopy {
  const repository = createRepository(git, root);
  const workingCopy: WorkingCopy = {
    ...repository,
    root,
    prefix,
    async listUncommittedFiles(paths) {
      const [stagedOutput, unstagedPaths] = await Promise.all([
        git.run(["diff-index", "--cached", "--name-only", "-z", "HEAD", ...toPathspecArguments(paths)]),
        repository.listUnstagedFiles(paths),
      ]);
      return [...new Set([...splitAtNul(stagedOutput), ...unstagedPaths])];
    },
    findDefaultBranch: () => findDefaultBranch(git),
    findCurrentBranch: () => findCurrentBranch(git),
    listRemoteUrls: () => listRemoteUrls(git),
    async withUntrackedFiles(paths, cleanup) {
      // A path that ends in a slash is a nested repository.
      const files = (await repository.listUntrackedFiles(paths)).filter((path) => !path.endsWith("/"));
      if (files.length === 0) return workingCopy;
      return createWorkingCopy(await addToTemporaryIndex(git, root, files, cleanup), root, prefix);
    },
  };
  return workingCopy;
}

async function resolveGitPath(git: Git, option: string): Promise<string> {
  return realpath((await git.run(["rev-parse", option])).slice(0, -1));
}

/** Sets GIT_INDEX_FILE only if the hook's index is in this repository's git directory. */
async function getHookEnvironment(git: Git, root: string): Promise<Record<string, string>> {
  const indexFile = getHookIndexFile();
  if (!indexFile) return {};
  const absoluteIndexFile = resolve(root, indexFile);
  const directory = await realpath(dirname(absoluteIndexFile)).catch(() => null);
  return directory === (await resolveGitPath(git, "--absolute-git-dir"))
    ? { GIT_INDEX_FILE: absoluteIndexFile }
    : {};
}

/**
 * Returns config that empties each `filter.*` key, because git runs a file's clean filter to compare it with a commit,
 * and has no option to disable filters.
 */
async function buildFilterOverrides(git: Git): Promise<Record<string, string>> {
  const filterKeysOutput = await git.run(["config", "-z", "--name-only", "--get-regexp", "^filter\\."], {
    okStatuses: [0, 1],
  });
  return Object.fromEntries(splitAtNul(filterKeysOutput).map((key) => [key, ""]));
}
