import type { Pull, PullStack, Repository } from "./entities.ts";
import { createUnimplementedError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";
import { getNextIssueNumber } from "./repositories.ts";

export function createStack(githubState: GitHubState, repository: Repository, pulls: Pull[]): void {
  const [bottomPull, ...upperPulls] = pulls;
  if (
    !bottomPull ||
    upperPulls.length === 0 ||
    upperPulls.some((pull, index) => pull.baseBranch !== pulls[index]?.headBranch)
  ) {
    throw new Error(
      `Cannot stack [${pulls.map(({ number }) => number)}]: expected two or more chained pull requests`,
    );
  }
  const number = getNextIssueNumber(repository);
  repository.stacks.push({
    kind: "PullRequestStack",
    id: githubState.generateId(),
    number,
    baseBranch: bottomPull.baseBranch,
    pulls,
  });
}

/** Returns the explicitly created stack of `pull`. Stacks are not inferred from base branches. */
export function findStack(pull: Pull): PullStack | undefined {
  return pull.repository.stacks.find((stack) => stack.pulls.includes(pull));
}

export function findNextStackedPull(pull: Pull): Pull | undefined {
  const pulls = findStack(pull)?.pulls ?? [];
  return pulls[pulls.indexOf(pull) + 1];
}

/** Throws if an open pull request is below `pull`. GitHub would merge both, which is not implemented. */
export function requireBottomOfStack(pull: Pull): void {
  const lowestOpenPull = findStack(pull)?.pulls.find(({ state }) => state === "open") ?? pull;
  if (lowestOpenPull !== pull)
    throw createUnimplementedError(
      `merging #${pull.number} above the open #${lowestOpenPull.number} in a stack`,
    );
}
