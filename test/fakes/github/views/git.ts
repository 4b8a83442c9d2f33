import type { MergeGroup, Pull, Repository } from "#/test/fakes/github/model/entities.ts";
import type { GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { buildApiUrl, buildWebUrl } from "./links.ts";

export function toObjectView(
  githubState: GitHubState,
  repository: Repository,
  kind: "blobs" | "trees" | "commits",
  sha: string,
) {
  return { sha, url: buildApiUrl(githubState, repository, `/git/${kind}/${sha}`) };
}

export function toCommitView(githubState: GitHubState, repository: Repository, sha: string) {
  const { tree, parents, message, authorName, authorEmail, committedAtMs } = repository.git.getCommit(sha);
  const isVerified = repository.verifiedCommits.has(sha);
  return {
    ...toObjectView(githubState, repository, "commits", sha),
    html_url: `${buildWebUrl(githubState, repository)}/commit/${sha}`,
    message,
    author: { name: authorName, email: authorEmail, date: githubState.formatTimestamp(committedAtMs) },
    tree: toObjectView(githubState, repository, "trees", tree),
    parents: parents.map((parent) => toObjectView(githubState, repository, "commits", parent)),
    verification: { verified: isVerified, reason: isVerified ? "valid" : "unsigned" },
  };
}

/** Returns the payload of `group`, which identifies the pull request only by the number in `head_ref`. */
export function toMergeGroupView(
  githubState: GitHubState,
  { repository, baseBranch }: Pull,
  group: MergeGroup,
) {
  const { tree, message, committedAtMs } = repository.git.getCommit(group.head);
  return {
    head_sha: group.head,
    head_ref: `refs/heads/${group.branch}`,
    base_sha: group.base,
    base_ref: `refs/heads/${baseBranch}`,
    head_commit: {
      id: group.head,
      tree_id: tree,
      message,
      timestamp: githubState.formatTimestamp(committedAtMs),
    },
  };
}
