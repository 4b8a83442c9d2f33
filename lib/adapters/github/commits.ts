import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import type { GitHubApi, RouteParameters } from "./api.ts";

type TreeEntry = RouteParameters<"POST /repos/{owner}/{repo}/git/trees">["tree"][number];

export type ParentCommit = { sha: string; tree: string };

/** A null `content` deletes the file. */
export type CommitContent = {
  message: string;
  files: { path: string; mode: string; content: Buffer | null }[];
};

/**
 * Creates a chain of commits on `parent`. No ref is updated, so a retry is safe. GitHub signs the commits because no
 * author is sent. Unlike `createCommitOnBranch`, trees preserve each file's mode.
 */
export async function createCommits(
  api: GitHubApi,
  { owner, name }: RepositoryName,
  parent: ParentCommit,
  commits: CommitContent[],
): Promise<string[]> {
  const address = { owner, repo: name };

  const shas: string[] = [];
  let { tree } = parent;
  for (const { message, files } of commits) {
    const entries: TreeEntry[] = [];
    for (const { path, mode, content } of files) {
      const blob =
        content &&
        (await api.requestRest("POST /repos/{owner}/{repo}/git/blobs", {
          ...address,
          content: content.toString("base64"),
          encoding: "base64",
        }));
      entries.push({ path, mode: mode as TreeEntry["mode"], type: "blob", sha: blob?.data.sha ?? null });
    }
    const newTree = await api.requestRest("POST /repos/{owner}/{repo}/git/trees", {
      ...address,
      base_tree: tree,
      tree: entries,
    });
    tree = newTree.data.sha;
    const parents = [shas.at(-1) ?? parent.sha];
    const commit = await api.requestRest("POST /repos/{owner}/{repo}/git/commits", {
      ...address,
      message,
      tree,
      parents,
    });
    shas.push(commit.data.sha);
  }
  return shas;
}
