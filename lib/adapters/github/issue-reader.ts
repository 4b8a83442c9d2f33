import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import type { GitHubApi } from "./api.ts";
import type { IssueQuery, VisibilityQuery } from "./query-types.generated.ts";

/**
 * `repository` is the issue's current repository, which differs from the requested repository after a transfer or a
 * rename.
 */
export type Issue = {
  isPullRequest: boolean;
  title: string;
  body: string;
  repository: RepositoryName & { isPrivate: boolean };
};

export type IssueReader = {
  /** Returns null if the issue does not exist or the token cannot read it. */
  findIssue(repository: RepositoryName, number: number): Promise<Issue | null>;
  /** Returns true for a private or internal repository. */
  isRepositoryPrivate(repository: RepositoryName & { id: number }): Promise<boolean>;
};

const ISSUE_FIELDS = "title body repository { name owner { login } isPrivate }";

export const ISSUE_QUERY = `query Issue($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issueOrPullRequest(number: $number) {
      __typename ... on Issue { ${ISSUE_FIELDS} } ... on PullRequest { ${ISSUE_FIELDS} }
    }
  }
}`;

export const VISIBILITY_QUERY = `query Visibility($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { databaseId isPrivate }
}`;

export function createIssueReader(api: GitHubApi): IssueReader {
  return {
    async findIssue({ owner, name }, number) {
      const response = await api.requestGraphql<IssueQuery>(ISSUE_QUERY, { owner, name, number }, [
        "repository",
      ]);
      if (!response.repository?.issueOrPullRequest) return null;
      const { __typename, title, body, repository } = response.repository.issueOrPullRequest;
      return {
        isPullRequest: __typename === "PullRequest",
        title,
        body,
        repository: { ...repository, owner: repository.owner.login },
      };
    },
    async isRepositoryPrivate({ id, owner, name }) {
      const { repository } = await api.requestGraphql<VisibilityQuery>(VISIBILITY_QUERY, { owner, name });
      return repository?.databaseId === id && repository.isPrivate;
    },
  };
}
