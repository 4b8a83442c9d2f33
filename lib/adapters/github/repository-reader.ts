import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import type { GitHubApi } from "./api.ts";
import type { ListedRepository } from "./listings.ts";
import { requireField } from "./nullable-fields.ts";
import type { PolicyFilesQuery } from "./query-types.generated.ts";

export type RecentPull = {
  number: number;
  title: string;
  author: string;
  state: "open" | "closed" | "merged";
  isDraft: boolean;
  createdAt: Date;
};

export type PolicyFiles = {
  source: string | null;
  /** The files in the directories where users are likely to put a policy file. */
  paths: string[];
};

/**
 * Reads repository data on demand. Each method verifies `repository.id`, because the name may now belong to another
 * repository.
 */
export type RepositoryReader = {
  /** Lists the newest `MAX_RECENT_PULLS` pull requests in any state, newest first. */
  listRecentPulls(repository: ListedRepository): Promise<RecentPull[]>;
  readPolicyFiles(repository: ListedRepository): Promise<PolicyFiles>;
};

export const MAX_RECENT_PULLS = 100;

type RawPolicyFiles = NonNullable<PolicyFilesQuery["repository"]>;

export const POLICY_FILES_QUERY = `query PolicyFiles($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    databaseId
    policy: object(expression: "HEAD:${POLICY_FILE}") { ... on Blob { text isBinary } }
    top: object(expression: "HEAD:") { ... on Tree { entries { name } } }
    github: object(expression: "HEAD:.github") { ... on Tree { entries { name } } }
    config: object(expression: "HEAD:.config") { ... on Tree { entries { name } } }
  }
}`;

export function createRepositoryReader(api: GitHubApi): RepositoryReader {
  return {
    async listRecentPulls({ id, owner, name }) {
      const { data } = await api.requestRest("GET /repos/{owner}/{repo}/pulls", {
        owner,
        repo: name,
        state: "all",
        sort: "created",
        direction: "desc",
        per_page: MAX_RECENT_PULLS,
      });
      const repositoryPulls = data.filter(({ base }) => Number(base.repo.id) === id);
      return repositoryPulls.map(({ number, title, user, state, draft, created_at, merged_at }) => ({
        number,
        title,
        author: user?.login ?? "ghost",
        state: merged_at ? "merged" : (state as "open" | "closed"),
        isDraft: draft ?? false,
        createdAt: new Date(created_at),
      }));
    },
    async readPolicyFiles({ id, owner, name }) {
      const { repository } = await api.requestGraphql<PolicyFilesQuery>(POLICY_FILES_QUERY, { owner, name });
      const {
        databaseId,
        policy,
        top: rootTree,
        github: githubTree,
        config: configTree,
      } = requireField(repository, "repository");
      if (databaseId !== id)
        throw new Error(`${owner}/${name} now has repository id ${databaseId}, not ${id}.`);
      const listTreePaths = (tree: RawPolicyFiles["top"], directory: string): string[] =>
        tree?.entries?.map((entry) => directory + entry.name) ?? [];
      return {
        source: getPolicySource(policy),
        paths: [
          ...listTreePaths(rootTree, ""),
          ...listTreePaths(githubTree, ".github/"),
          ...listTreePaths(configTree, ".config/"),
        ],
      };
    },
  };
}

/**
 * Returns the text of `blob`. GitHub returns no text for a UTF-16 file, and `isBinary` is null if it cannot determine
 * the encoding. A NUL character lets the parser report that cause, whereas null would apply the default policy.
 */
export function getPolicySource(blob: RawPolicyFiles["policy"]): string | null {
  return blob?.isBinary || blob?.text === null ? "\0" : (blob?.text ?? null);
}
