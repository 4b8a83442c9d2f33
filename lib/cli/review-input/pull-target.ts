import { Octokit } from "@octokit/core";
import type { Repository } from "#/lib/adapters/git/repository.ts";
import { createApi, type GitHubApi, isNotFound } from "#/lib/adapters/github/api.ts";
import { buildPullMetadata } from "#/lib/adapters/github/pull-metadata.ts";
import { type PullAddress, readPull } from "#/lib/adapters/github/read-pull.ts";
import { UsageError } from "#/lib/cli/exit.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import { MAX_COMMIT_MESSAGES } from "#/lib/engine/brief/render-context.ts";
import type { Environment } from "#/lib/server/config/environment.ts";
import { createInterdiffLoader, type InterdiffSource } from "#/lib/workflows/iteration/interdiff.ts";
import { openCachedMirror } from "./cached-mirror.ts";
import { loadPullTickets } from "./pull-tickets.ts";
import type { ReviewTarget } from "./target.ts";

/** Reads the pull request at `pullUrl` with `token`, without writing to GitHub. */
export async function resolvePullTarget(
  pullUrl: string,
  { url, apiUrl, token }: Environment["github"],
): Promise<ReviewTarget> {
  const address = parsePullUrl(pullUrl, url);
  if (!token)
    throw new UsageError(
      "Set GITHUB_TOKEN to a token that can read the repository, such as $(gh auth token)",
    );
  const api = createApi(new Octokit({ baseUrl: apiUrl, auth: token, userAgent: "tribunal" }), apiUrl);
  const pull = await readPull(api, address, null).catch((error: Error) => {
    throw new UsageError(
      isNotFound(error)
        ? `There is no pull request at ${pullUrl}, or GITHUB_TOKEN cannot access it`
        : `Could not read ${pullUrl} with GITHUB_TOKEN. ${error.message}`,
    );
  });
  return openPullTarget(api, pull, { url, token });
}

/** Fetches the commits of `pull` into a cached mirror. */
export async function openPullTarget(
  api: GitHubApi,
  pull: PullSnapshot,
  { url, token }: { url: string; token: string },
): Promise<ReviewTarget & InterdiffSource> {
  const { id, owner, name, defaultHead } = pull.repository;
  const openWithCommits = (...extraCommits: string[]): Promise<Repository> =>
    openCachedMirror({ url, token }, { key: String(id), fullName: `${owner}/${name}` }, [
      pull.head,
      pull.base,
      defaultHead,
      ...extraCommits,
    ]);
  const repository = await openWithCommits();
  const base = await repository.findMergeBase(pull.base, pull.head);
  const commitMessages = await repository.listCommitMessages(base, pull.head, MAX_COMMIT_MESSAGES);
  const pullMetadata = { ...buildPullMetadata(pull, ({ author }) => !author.isBot), commits: commitMessages };
  return {
    repository,
    range: { base, target: { commit: pull.head } },
    pullMetadata,
    rulesCommit: defaultHead,
    loadTickets: (options) => loadPullTickets(api, pull, { ...options, pullMetadata, githubUrl: url }),
    untrackedPaths: [],
    excludedEditCount: 0,
    workingCopy: null,
    loadInterdiff: createInterdiffLoader(repository, pull.head, openWithCommits),
  };
}

/** Rejects a `pullUrl` whose host differs from that of `githubUrl`, so that the token is not sent to another host. */
function parsePullUrl(pullUrl: string, githubUrl: string): PullAddress {
  const { host = "", pathname = "" } = URL.canParse(pullUrl) ? new URL(pullUrl) : {};
  const [, owner, name, number] = /^\/([\w.-]+)\/([\w.-]+)\/pull\/(\d{1,9})(?:[/.]|$)/.exec(pathname) ?? [];
  if (!owner || !name || !number)
    throw new UsageError(`"${pullUrl}" is not a pull request's URL, like ${githubUrl}/owner/name/pull/1`);
  if (host.replace(/^www\./, "") !== new URL(githubUrl).host) {
    throw new UsageError(
      `The pull request is on ${host}, and GITHUB_URL is ${githubUrl}. Set GITHUB_URL only if your token should be sent to that host`,
    );
  }
  return { owner, name, number: Number(number) };
}
