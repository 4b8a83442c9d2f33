import type { Git } from "./process.ts";

/** Candidate refs in priority order. A CI checkout has no `origin/HEAD`, and a new repository has no remote. */
const DEFAULT_BRANCH_REFS = [
  "refs/remotes/origin/HEAD",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
  "refs/heads/main",
  "refs/heads/master",
];

/** The short name of the default branch's ref, such as `origin/main`. */
export async function findDefaultBranch(git: Git): Promise<string | null> {
  const output = await git.run(["for-each-ref", "--format=%(refname) %(symref)", ...DEFAULT_BRANCH_REFS]);
  const symrefsByRefName = new Map(output.split("\n").map((line) => line.split(" ") as [string, string]));
  const ref = DEFAULT_BRANCH_REFS.find((name) => symrefsByRefName.has(name));
  return ref ? (symrefsByRefName.get(ref) || ref).replace(/^refs\/(?:remotes|heads)\//, "") : null;
}

/** Returns the branch name, or null if HEAD is detached. */
export async function findCurrentBranch(git: Git): Promise<string | null> {
  return (await git.run(["branch", "--show-current"])).trim() || null;
}

/** The remotes' URLs. `upstream` comes first, because a fork's pull requests belong to it. */
export async function listRemoteUrls(git: Git): Promise<string[]> {
  const urls = await Promise.all(
    ["upstream", "origin"].map((name) => git.tryRun(["remote", "get-url", name])),
  );
  return urls.flatMap((url) => url?.trim() ?? []);
}
