import type { ReadBlob } from "./blobs.ts";
import { GitError } from "./errors.ts";
import type { Git } from "./process.ts";

export type GitTarget = { commit: string } | "index" | "worktree";

/** The data source of diffs and snapshots. `root` is null for a mirror. */
export type GitSource = { git: Git; readBlob: ReadBlob; root: string | null };

export function requireRoot({ root }: GitSource): string {
  if (root === null) throw new GitError("A mirror has no index or working tree");
  return root;
}

/** An empty entry of `paths` means the root. It becomes `.`, because git rejects an empty pathspec. */
export function toPathspecArguments(paths: string[] = []): string[] {
  return ["--", ...paths.map((path) => path || ".")];
}

export function splitAtNul(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
