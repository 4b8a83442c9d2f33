import { computeMergeTree, rebaseCommits } from "#/test/fakes/github/git/plumbing.ts";
import type { Account, MergeMethod, Pull } from "./entities.ts";
import { createSignedCommit } from "./git-data.ts";
import type { GitHubState } from "./github-state.ts";
import { buildGitSignature } from "./repositories.ts";

/** The REST request body for merging a pull request. */
export interface MergeOptions {
  merge_method?: MergeMethod;
  commit_title?: string;
  commit_message?: string;
}

/** Merges `pull` onto `base` without updating a ref. Returns the new SHA, or undefined on a conflict. */
export function writeMerge(
  githubState: GitHubState,
  pull: Pull,
  base: string,
  actor: Account,
  options: MergeOptions = {},
): string | undefined {
  const { repository, head } = pull;
  // GitHub cannot sign the commits that it rebases.
  if (options.merge_method === "rebase")
    return rebaseCommits(repository.git, base, head, buildGitSignature(githubState, actor));

  const tree = computeMergeTree(repository.git, base, head);
  if (!tree) return undefined;
  const isSquash = options.merge_method === "squash";
  const [title, body] = isSquash ? buildSquashMessage(pull, base) : buildMergeMessage(pull);
  return createSignedCommit(githubState, repository, {
    tree,
    parents: isSquash ? [base] : [base, head],
    message: `${options.commit_title ?? title}\n\n${options.commit_message ?? body}`.trimEnd(),
    author: buildGitSignature(githubState, isSquash ? pull.author : actor),
  });
}

function buildMergeMessage({ number, title, headRepository, headBranch, author }: Pull): [string, string] {
  return [
    `Merge pull request #${number} from ${(headRepository?.owner ?? author).login}/${headBranch}`,
    title,
  ];
}

function buildSquashMessage({ repository, number, title, head }: Pull, base: string): [string, string] {
  const messages = repository.git.listCommitsBetween(base, head).map(({ message }) => message);
  if (messages.length !== 1)
    return [`${title} (#${number})`, messages.map((commitMessage) => `* ${commitMessage}`).join("\n\n")];
  const [headline, ...bodyLines] = messages.join().split("\n");
  return [`${headline} (#${number})`, bodyLines.join("\n").trim()];
}
