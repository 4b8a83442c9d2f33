import type { BareRepository, GitSignature } from "./bare-repository.ts";

/** Returns the type of the object `oid`, or undefined unless `oid` is the full id of an existing object. */
export function findObjectType(git: BareRepository, oid: string): string | undefined {
  return git.objects.readObject(oid)?.type;
}

/** Returns whether a file below the directory `path` differs between the two `commits`. */
export function isDirectoryChanged(git: BareRepository, path: string, commits: [string, string]): boolean {
  const [fromTree, toTree] = commits
    .map((commit) => git.findEntry(commit, path))
    .map((entry) => (entry?.type === "tree" ? entry.sha : undefined));
  return fromTree !== toTree;
}

/** Returns the tree that results from merging `head` into `base`. Called on every read of a pull request. */
export function computeMergeTree(git: BareRepository, base: string, head: string): string | undefined {
  const headHistory = git.findLinearHistory(head);
  const isFastForward = headHistory?.some(({ oid }) => oid === base);
  if (isFastForward) return headHistory?.[0]?.tree;

  const hasMergeBase = tryGitCommand(() => git.runGitCached(["merge-base", base, head])) !== undefined;
  if (!hasMergeBase) return undefined;
  return tryGitCommand(() => git.runGitCached(["merge-tree", "--write-tree", base, head]));
}

/** Rebases `head` onto `base`. Like GitHub, it always rewrites the commits, and drops empty commits. */
export function rebaseCommits(
  git: BareRepository,
  base: string,
  head: string,
  committer: GitSignature,
): string | undefined {
  return tryGitCommand(() =>
    git.rebaseOrMerge("rebase", head, base, committer, ["--force-rebase", "--no-keep-empty"]),
  );
}

/**
 * Returns the output of `runGitCommand`, or undefined if git exits with status 1, as it does on a conflict or without a
 * merge base.
 */
function tryGitCommand(runGitCommand: () => string): string | undefined {
  try {
    return runGitCommand();
  } catch (error) {
    if ((error as { status?: number }).status === 1) return undefined;
    throw error;
  }
}
