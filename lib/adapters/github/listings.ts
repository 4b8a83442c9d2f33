import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import type { GitHubApi } from "./api.ts";
import { type CachedPage, listAllPages } from "./paginate.ts";

export type ListedInstallation = {
  id: number;
  account: { id: number; login: string };
  isSuspended: boolean;
  permissions: Record<string, string>;
};
export type ListedRepository = RepositoryName & { id: number };
export type ListedPull = {
  number: number;
  title: string;
  author: string;
  authorId: number | null;
  head: string;
  base: string;
  baseRef: string;
  isDraft: boolean;
  updatedAt: Date;
};

export type ListingClient = {
  listInstallations(): Promise<ListedInstallation[]>;
  listRepositories(): Promise<ListedRepository[]>;
  listOpenPulls(repository: RepositoryName): Promise<ListedPull[]>;
};

export function createListingClient(api: GitHubApi): ListingClient {
  const pageCache = new Map<string, CachedPage>();
  return {
    listInstallations: () =>
      listAllPages(
        pageCache,
        "installations",
        (page) => api.requestRest("GET /app/installations", page),
        (installations) => ({
          items: installations.map(({ id, account, suspended_at, permissions }) =>
            account && "login" in account && account.login
              ? {
                  id,
                  account: { id: Number(account.id), login: account.login },
                  isSuspended: suspended_at !== null,
                  permissions,
                }
              : null,
          ),
        }),
      ),
    listRepositories: () =>
      listAllPages(
        pageCache,
        "repositories",
        (page) => api.requestRest("GET /installation/repositories", page),
        ({ repositories }) => ({
          items: repositories.map(({ id, name, owner, archived }) =>
            archived ? null : { id: Number(id), name, owner: owner.login },
          ),
        }),
      ),
    listOpenPulls: ({ owner, name }) =>
      listAllPages(
        pageCache,
        `pulls ${owner}/${name}`,
        (page) =>
          api.requestRest("GET /repos/{owner}/{repo}/pulls", {
            owner,
            repo: name,
            state: "open",
            sort: "created",
            direction: "asc",
            ...page,
          }),
        (pulls) => ({
          items: pulls.map(({ number, title, user, head, base, draft, updated_at }) => ({
            number,
            title,
            author: user?.login ?? "ghost",
            authorId: user ? Number(user.id) : null,
            head: head.sha,
            base: base.sha,
            baseRef: base.ref,
            isDraft: draft ?? false,
            updatedAt: new Date(updated_at),
          })),
        }),
      ),
  };
}
