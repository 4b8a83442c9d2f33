import type {
  Fork,
  Issue,
  IssueComment,
  Pull,
  Review,
  ReviewComment,
} from "#/test/fakes/github/model/entities.ts";
import { formatFullName, type GitHubState } from "#/test/fakes/github/model/github-state.ts";

const URL_FRAGMENT_PREFIX_BY_KIND = {
  IssueComment: "issuecomment-",
  PullRequestReview: "pullrequestreview-",
  PullRequestReviewComment: "discussion_r",
};

export function buildWebUrl(
  githubState: GitHubState,
  entity: Fork | Issue | Pull | IssueComment | Review | ReviewComment,
): string {
  switch (entity.kind) {
    case "Repository":
      return `${githubState.url}/${formatFullName(entity)}`;
    case "Issue":
      return `${buildWebUrl(githubState, entity.repository)}/issues/${entity.number}`;
    case "PullRequest":
      return `${buildWebUrl(githubState, entity.repository)}/pull/${entity.number}`;
    default:
      return `${buildWebUrl(githubState, entity.pull)}#${URL_FRAGMENT_PREFIX_BY_KIND[entity.kind]}${entity.id}`;
  }
}

export function buildApiUrl(githubState: GitHubState, repository: Fork, path = ""): string {
  return `${githubState.url}/api/v3/repos/${formatFullName(repository)}${path}`;
}
