import { App } from "@octokit/app";
import { Octokit } from "@octokit/core";
import { createAsyncCache } from "#/lib/concurrency/async-cache.ts";
import type { RepositoryPermission } from "#/lib/domain/access/levels.ts";
import type { ReactionCounts } from "#/lib/domain/findings/reactions.ts";
import type { PullSnapshot, RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import type { GitHubWrite, SelfContainedWrite } from "#/lib/domain/pull/write.ts";
import { createApi } from "./api.ts";
import { type AppOwner, fetchApp, toAppOwner } from "./app-owner.ts";
import { type CommitContent, createCommits, type ParentCommit } from "./commits.ts";
import { createDeliveryClient, type DeliveryClient } from "./deliveries.ts";
import { classifyGitHubError } from "./errors.ts";
import { executeWrite } from "./execute-write.ts";
import { fetchPermission } from "./fetch-permission.ts";
import { createIssueReader, type IssueReader } from "./issue-reader.ts";
import { fetchJobLogTail } from "./job-log.ts";
import { createListingClient, type ListingClient } from "./listings.ts";
import { type PullAddress, readPull } from "./read-pull.ts";
import { readReactions } from "./read-reactions.ts";
import { createRepositoryReader, type RepositoryReader } from "./repository-reader.ts";
import { type AcquireWritePermit, withWriteRateLimit } from "./write-rate-limit.ts";

export type AppIdentity = { slug: string; ownerId: AppOwner["id"]; installUrl: string };

export type InstallationClient = Pick<ListingClient, "listRepositories" | "listOpenPulls"> &
  RepositoryReader &
  IssueReader & {
    readPull(pull: PullAddress): Promise<PullSnapshot>;
    readReactions(commentNodeIds: string[]): Promise<Map<string, ReactionCounts>>;
    fetchJobLogTail(repository: RepositoryName, jobId: number): Promise<string>;
    getPermission(repository: RepositoryName, login: string): Promise<RepositoryPermission>;
    executeWrite(
      pull: PullAddress,
      write: SelfContainedWrite,
      replacedId: number | null,
      signal?: AbortSignal,
    ): Promise<number | null>;
    createCommits(
      repository: RepositoryName,
      parent: ParentCommit,
      commits: CommitContent[],
      signal?: AbortSignal,
    ): Promise<string[]>;
    /** `shouldRenew` bypasses the cached token, which git may have found to be expired or revoked. */
    getGitToken(options: { shouldRenew: boolean }): Promise<string>;
  };

export type GitHubApp = Pick<ListingClient, "listInstallations"> &
  DeliveryClient & {
    url: string;
    getIdentity(): Promise<AppIdentity>;
    getInstallation(id: number): Promise<InstallationClient>;
  };

export type AppSettings = { url: string; apiUrl: string; appId: number; privateKey: string };

const PERMISSION_TTL_MS = 30_000;

/**
 * These write kinds bypass the write rate limit: most depend on state that was just read, and a delayed dismissal lets
 * unreviewed code merge.
 */
const UNTHROTTLED_WRITE_KINDS: GitHubWrite["kind"][] = [
  "merge",
  "enqueue",
  "dequeue",
  "move-branch",
  "dismiss-review",
];

export function connectApp(
  { url, apiUrl, appId, privateKey }: AppSettings,
  acquireWritePermit: AcquireWritePermit,
): GitHubApp {
  const app = new App({
    appId,
    privateKey,
    Octokit: Octokit.defaults({ baseUrl: apiUrl, userAgent: "tribunal" }),
  });
  const api = createApi(app.octokit, apiUrl);
  const identityCache = createAsyncCache<AppIdentity>();
  const installationCache = createAsyncCache<InstallationClient>();
  const getIdentity = (): Promise<AppIdentity> =>
    identityCache("app", async () => {
      const rawApp = await fetchApp(api);
      return {
        slug: rawApp.slug,
        ownerId: toAppOwner(rawApp.owner).id,
        installUrl: `${rawApp.html_url}/installations/new`,
      };
    });
  return {
    url,
    ...createDeliveryClient(api),
    listInstallations: createListingClient(api).listInstallations,
    getIdentity,
    getInstallation: (id) =>
      installationCache(String(id), async () =>
        connectInstallation(
          await app.getInstallationOctokit(id),
          apiUrl,
          { id: appId, slug: (await getIdentity()).slug },
          () => acquireWritePermit(id),
        ),
      ),
  };
}

function connectInstallation(
  octokit: Octokit,
  apiUrl: string,
  app: { id: number; slug: string },
  acquireWritePermit: () => ReturnType<AcquireWritePermit>,
): InstallationClient {
  const getToken = async (shouldRenew: boolean): Promise<string> =>
    ((await octokit.auth({ type: "installation", refresh: shouldRenew })) as { token: string }).token;
  // Octokit would otherwise keep sending a revoked or expired token for up to an hour.
  octokit.hook.error("request", async (error) => {
    if ("status" in error && error.status === 401) await getToken(true);
    throw error;
  });

  const api = createApi(octokit, apiUrl);
  const permissionCache = createAsyncCache<RepositoryPermission>({ ttlMs: PERMISSION_TTL_MS });
  return {
    ...createListingClient(api),
    ...createRepositoryReader(api),
    ...createIssueReader(api),
    readPull: (pull) => readPull(api, pull, app),
    fetchJobLogTail: (repository, jobId) => fetchJobLogTail(octokit, repository, jobId),
    readReactions: (commentNodeIds) => readReactions(api, commentNodeIds),
    getPermission: (repository, login) =>
      permissionCache(`${repository.owner}/${repository.name}/${login}`, () =>
        fetchPermission(api, repository, login),
      ),
    executeWrite(pull, write, replacedId, signal) {
      const abortableApi = createApi(octokit, apiUrl, signal);
      const isThrottled = !UNTHROTTLED_WRITE_KINDS.includes(write.kind);
      const writeApi = isThrottled ? withWriteRateLimit(abortableApi, acquireWritePermit) : abortableApi;
      return executeWrite(writeApi, pull, write, replacedId);
    },
    createCommits(repository, parent, commits, signal) {
      const writeApi = withWriteRateLimit(createApi(octokit, apiUrl, signal), acquireWritePermit);
      return createCommits(writeApi, repository, parent, commits);
    },
    getGitToken: ({ shouldRenew }) =>
      getToken(shouldRenew).catch((error) => Promise.reject(classifyGitHubError(error))),
  };
}
