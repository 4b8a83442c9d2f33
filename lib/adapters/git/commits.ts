import { GitError, UnrelatedCommitsError } from "./errors.ts";
import type { Git } from "./process.ts";
import type { CommitSummary } from "./snapshot.ts";
import { toPathspecArguments } from "./source.ts";

const UNSHALLOW_HINT = "run git fetch --unshallow";

export async function findCommit(git: Git, ref: string): Promise<string | null> {
  const output = await git.tryRun([
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${ref}^{commit}`,
  ]);
  // `^main` also passes `--verify`, and is printed with its caret.
  return output && /^[0-9a-f]+\n$/.test(output) ? output.trim() : null;
}

export async function resolveCommit(git: Git, ref: string): Promise<string> {
  const sha = await findCommit(git, ref);
  if (sha !== null) return sha;
  const hint = await findMissingRefHint(git, ref);
  throw new GitError(`"${ref}" is not a commit, branch or tag in this repository${hint ? `; ${hint}` : ""}`);
}

/** Suggests a fix for an unresolved `ref`. A CI checkout is usually shallow and has no local branch. */
async function findMissingRefHint(git: Git, ref: string): Promise<string | null> {
  if (await findCommit(git, `refs/remotes/origin/${ref}`)) return `did you mean origin/${ref}?`;
  if ((await git.tryRun(["remote", "get-url", "origin"])) === null) return null;
  if (/^[0-9a-f]{40}$/.test(ref)) return `run git fetch origin ${ref}`;
  const branch = /^(?:origin\/)?(\w[\w./-]*)$/.exec(ref)?.[1];
  if (branch && !/^[0-9a-f]{7,}$/.test(branch)) return formatBranchFetchHint(branch);
  return (await isShallow(git)) ? UNSHALLOW_HINT : null;
}

export function formatBranchFetchHint(branch: string): string {
  return `run git fetch origin ${branch}:refs/remotes/origin/${branch}, and pass origin/${branch}`;
}

async function isShallow(git: Git): Promise<boolean> {
  return (await git.run(["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

export async function findParentCommit(git: Git, commit: string): Promise<string | null> {
  // Only the raw object distinguishes a root commit from the boundary commit of a shallow clone.
  const commitObject = await git.run(["cat-file", "commit", await resolveCommit(git, commit)]);
  const parent = /^tree \w+\nparent (\w+)/.exec(commitObject)?.[1];
  if (parent === undefined) return null;
  if (await findCommit(git, parent)) return parent;
  throw new GitError(
    `The parent of ${abbreviateRef(commit)} is not in this shallow clone; ${UNSHALLOW_HINT}`,
  );
}

export async function findMergeBase(git: Git, firstRef: string, secondRef: string): Promise<string> {
  const mergeBaseOutput = await git.run(["merge-base", "--end-of-options", firstRef, secondRef], {
    okStatuses: [0, 1],
  });
  if (mergeBaseOutput) return mergeBaseOutput.trim();

  const message = `${abbreviateRef(firstRef)} and ${abbreviateRef(secondRef)} have no common ancestor`;
  throw (await isShallow(git))
    ? new GitError(`${message} in this shallow clone; ${UNSHALLOW_HINT}`)
    : new UnrelatedCommitsError(message);
}

/** Returns the messages of the latest `maxCount` commits in `base..head`, oldest first. */
export async function listCommitMessages(
  git: Git,
  base: string,
  head: string,
  maxCount: number,
): Promise<string[]> {
  const messages = await listCommits(git, "%B", maxCount, [head, `^${base}`, "--"]);
  return messages.map((message) => message.trim()).reverse();
}

export async function listFileHistory(
  git: Git,
  commit: string,
  path: string,
  maxCount: number,
): Promise<CommitSummary[]> {
  const records = await listCommits(git, "%H%n%at%n%an%n%s", maxCount, [
    commit,
    ...toPathspecArguments([path]),
  ]);
  return records.map((record) => {
    const [sha = "", unixSeconds, author = "", subject = ""] = record.split("\n");
    // `toJSON` returns null for a commit date outside JavaScript's range.
    return { sha, date: new Date(Number(unixSeconds) * 1000).toJSON() ?? "", author, subject };
  });
}

/**
 * Returns up to `maxCount` commits, each rendered with `format`. Uses `rev-list`, because the user's config can make
 * `git log` follow copies, show notes or run gpg.
 */
async function listCommits(
  git: Git,
  format: string,
  maxCount: number,
  revisionArguments: string[],
): Promise<string[]> {
  const output = await git.run([
    "rev-list",
    "--no-commit-header",
    "--date-order",
    "--encoding=UTF-8",
    `--format=${format}%x00`,
    `--max-count=${maxCount}`,
    "--end-of-options",
    ...revisionArguments,
  ]);
  return output.split("\0\n").slice(0, -1);
}

function abbreviateRef(ref: string): string {
  return /^[0-9a-f]{40,}$/.test(ref) ? ref.slice(0, 7) : `"${ref}"`;
}
