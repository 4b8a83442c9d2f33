import { existsSync } from "node:fs";
import { mkdir, rm, utimes, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { getCommitRef, listCommitsWithoutRef } from "./commit-refs.ts";
import { withDirectoryLock } from "./directory-lock.ts";
import { GitError, SizeLimitError } from "./errors.ts";
import { fetchRefspecs } from "./fetch.ts";
import { createOutputCache, withOutputCache } from "./output-cache.ts";
import { createGit, type Git, type GitOptions } from "./process.ts";
import { createRepository, type Repository } from "./repository.ts";
import { withSizeLimit } from "./size-limit.ts";

export type MirrorOptions = Pick<GitOptions, "spawn"> & {
  /** The mirror owns this directory, and deletes it to rebuild. */
  dir: string;
  url: string;
  /** Called only if a fetch is required. */
  getToken: () => Promise<string>;
  commits: string[];
  /** The mirror is removed if a fetch makes it larger than this. */
  maxBytes?: number;
  /** Aborts `openMirror`, but not later reads. */
  signal?: AbortSignal;
};

/** Written when a command finds a corrupt object, so that the next `openMirror` rebuilds the mirror. */
const CORRUPTION_MARKER_FILE = "damaged";
const CORRUPTION_PATTERN =
  /^(?:fatal|error): .*(?:corrupt|inflate|unable to (?:read|unpack)|could not read [0-9a-f]{40}|bad (?:tree )?object refs|bad tree object|object file .* is empty|packfile|unresolved delta|did not send all necessary)/im;

/** Opens a bare repository that contains `commits` and their history. The mirror is a disposable cache. */
export async function openMirror(options: MirrorOptions): Promise<Repository> {
  const dir = resolve(options.dir);
  const commits = [...new Set(options.commits)];
  const malformedSha = commits.find((commit) => !/^[0-9a-f]{40}$/.test(commit));
  if (malformedSha !== undefined) throw new GitError(`"${malformedSha}" is not a full commit SHA`);

  await mkdir(dirname(dir), { recursive: true });
  // `removeIdleMirrors` reads this mtime. `utimes` fails if the mirror does not exist yet.
  await utimes(dir, new Date(), new Date()).catch(() => {});
  const git = createGit({
    cwd: dirname(dir),
    spawn: options.spawn,
    // System or global config could redirect the token with `url.<base>.insteadOf`.
    env: { GIT_DIR: dir, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" },
    onFailure: async (stderr) => {
      // A failure to write the marker must not replace the original error.
      if (isCorruptionError(stderr))
        await writeFile(join(dir, CORRUPTION_MARKER_FILE), stderr).catch(() => {});
    },
  });

  if (!(await isMirrorReady(git, dir, commits))) {
    await withDirectoryLock(dir, options.signal, async (signal) => {
      const populateMirror = (): Promise<void> =>
        updateMirror(git.withOptions({ signal }), { ...options, dir, commits });
      const wasMirrorPresent = existsSync(dir);
      await populateMirror().catch((error: unknown) => {
        // Other pull requests' commits may have used the space, so `commits` may fit in an empty mirror.
        const mayFitEmptyMirror = error instanceof SizeLimitError && wasMirrorPresent;
        if (!mayFitEmptyMirror && !existsSync(join(dir, CORRUPTION_MARKER_FILE))) throw error;
        return populateMirror();
      });
    });
  }
  const cache = createOutputCache(dir);
  return createRepository(withOutputCache(git, cache), null, cache);
}

async function updateMirror(
  git: Git,
  { dir, url, getToken, commits, maxBytes = Infinity }: MirrorOptions,
): Promise<void> {
  const removeMirror = (): Promise<void> => rm(dir, { recursive: true, force: true, maxRetries: 3 });
  const unreferencedCommits = await findUnreferencedCommits(git, dir, commits);
  if (unreferencedCommits === null) {
    await removeMirror();
    // `listCommitsWithoutRef` reads this format.
    const env = { GIT_DEFAULT_REF_FORMAT: "files" };
    await git.withOptions({ env }).run(["init", "--quiet", "--bare", "--template="]);
  }

  const missingCommits = unreferencedCommits === null ? [...commits] : [];
  for (const commit of unreferencedCommits ?? []) {
    // While the directory is locked, a ref lock can only be left over from a killed fetch.
    await rm(join(dir, `${getCommitRef(commit)}.lock`), { force: true });
    if (await hasAllObjects(git, commit)) await git.run(["update-ref", getCommitRef(commit), commit]);
    else missingCommits.push(commit);
  }
  if (missingCommits.length === 0) return;
  const refspecs = missingCommits.map((commit) => `+${commit}:${getCommitRef(commit)}`);
  await withSizeLimit(git, maxBytes, async (abortableGit) =>
    fetchRefspecs(abortableGit, url, await getToken(), refspecs),
  ).catch(async (error: unknown) => {
    if (error instanceof SizeLimitError) await removeMirror();
    throw error;
  });
}

function needsRebuild(dir: string): boolean {
  return !existsSync(dir) || existsSync(join(dir, CORRUPTION_MARKER_FILE));
}

/**
 * Returns whether the mirror in `dir` contains `commits`. If not, `updateMirror` diagnoses the cause while it holds the
 * lock.
 */
async function isMirrorReady(git: Git, dir: string, commits: string[]): Promise<boolean> {
  if (needsRebuild(dir) || (await listCommitsWithoutRef(dir, commits)).length > 0) return false;
  return hasReferencedTrees(git, commits);
}

/** Returns the `commits` that have no ref yet, or null if the mirror in `dir` is absent or corrupt. */
async function findUnreferencedCommits(git: Git, dir: string, commits: string[]): Promise<string[] | null> {
  if (needsRebuild(dir)) return null;
  const unreferencedCommits = await listCommitsWithoutRef(dir, commits);
  const referencedCommits = commits.filter((commit) => !unreferencedCommits.includes(commit));
  return (await hasReferencedTrees(git, referencedCommits)) ? unreferencedCommits : null;
}

/** Whether git can open the mirror, and finds the ref, the trees and the blobs of each of `commits`. */
async function hasReferencedTrees(git: Git, commits: string[]): Promise<boolean> {
  const input = commits.map((commit) => `${getCommitRef(commit)}\n`).join("");
  return (await git.tryRun(["rev-list", "--objects", "--no-walk", "--quiet", "--stdin"], { input })) !== null;
}

/**
 * A killed fetch can leave `commit` without its blobs or ancestors. That is not corruption, so `onFailure` is unset.
 */
async function hasAllObjects(git: Git, commit: string): Promise<boolean> {
  const revListArguments = ["rev-list", "--objects", "--quiet", commit, "--not", "--all", "--"];
  return (await git.withOptions({ onFailure: undefined }).tryRun(revListArguments)) !== null;
}

function isCorruptionError(stderr: string): boolean {
  // Quoted text is removed because it includes the URL, and a repository's name could match the pattern.
  return CORRUPTION_PATTERN.test(stderr.replace(/'.*'/g, "")) && !stderr.includes("on the remote side");
}
