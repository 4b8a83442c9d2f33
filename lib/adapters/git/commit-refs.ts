import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";

/**
 * Returns the name of the ref that a mirror creates once all objects of `commit` are present. The ref retains the
 * commit after a force-push, and lets later fetches negotiate a smaller pack.
 */
export function getCommitRef(commit: string): string {
  return `refs/kept/${commit}`;
}

/**
 * Returns the `commits` that have no ref. Reads the ref files in `mirrorDirectory`, which is much faster than starting
 * git.
 */
export async function listCommitsWithoutRef(mirrorDirectory: string, commits: string[]): Promise<string[]> {
  // Garbage collection packs a ref before it deletes the loose file, so the loose files are read first.
  const commitsWithoutLooseRef = commits.filter(
    (commit) => !existsSync(join(mirrorDirectory, getCommitRef(commit))),
  );
  if (commitsWithoutLooseRef.length === 0) return [];
  // The file does not exist until the first garbage collection.
  const packedRefs = await readFile(join(mirrorDirectory, "packed-refs"), "latin1").catch(() => "");
  return commitsWithoutLooseRef.filter((commit) => !packedRefs.includes(getCommitRef(commit)));
}
