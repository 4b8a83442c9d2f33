import type { GitHubApi } from "#/lib/adapters/github/api.ts";
import { fetchPermission } from "#/lib/adapters/github/fetch-permission.ts";
import { createIssueReader } from "#/lib/adapters/github/issue-reader.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import { findTicketReferences } from "#/lib/domain/tickets/references.ts";
import { getTextAuthors } from "#/lib/domain/tickets/text-authors.ts";
import { NO_TICKETS, type TicketSelection } from "#/lib/domain/tickets/ticket.ts";
import { loadTickets, type TicketRequest } from "#/lib/workflows/tickets/load-tickets.ts";

/** Loads the tickets that `pull` references. The server's access rules apply, because CI can publish the output. */
export async function loadPullTickets(
  api: GitHubApi,
  pull: PullSnapshot,
  {
    githubUrl,
    ...options
  }: Pick<TicketRequest, "pullMetadata" | "getTrackers"> & { policy: Policy; githubUrl: string },
): Promise<TicketSelection> {
  const repository = { ...pull.repository, githubUrl };
  const query = { ...options, repository, authors: getTextAuthors(pull, options.policy, false) };
  if (findTicketReferences(query).length === 0) return NO_TICKETS;
  const issueReader = createIssueReader(api);
  // GitHub rejects this request from a token without push access.
  const permission = await fetchPermission(api, repository, pull.author.login).catch(() => "none");
  let isPrivatePromise: Promise<boolean> | undefined;
  return loadTickets({
    ...query,
    authors: getTextAuthors(pull, options.policy, permission === "write" || permission === "admin"),
    isRepositoryPrivate: () => (isPrivatePromise ??= issueReader.isRepositoryPrivate(repository)),
    github: { ...issueReader, getPermission: (name, login) => fetchPermission(api, name, login) },
  });
}
