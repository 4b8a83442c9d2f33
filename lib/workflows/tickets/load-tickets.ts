import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import { TICKET_TIMEOUT_MS, type TrackersByName } from "#/lib/adapters/trackers/tracker.ts";
import { withTimeout } from "#/lib/concurrency/timeout.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { type GuidanceReason, markOmitted } from "#/lib/domain/rules/guidance.ts";
import { findTicketReferences, type ReferenceQuery } from "#/lib/domain/tickets/references.ts";
import {
  type TicketReference,
  type TicketResult,
  type TicketSelection,
  TRACKER_NAMES,
  type TrackerName,
} from "#/lib/domain/tickets/ticket.ts";

export type TicketRequest = ReferenceQuery & {
  policy: Pick<Policy, "issue_repositories">;
  /** Called once for each reference that needs it, so the caller caches the result. */
  isRepositoryPrivate(): Promise<boolean>;
  /** Returns null if the reviewed repository's account may not use the trackers. */
  getTrackers(): Promise<TrackersByName | null>;
  /** Null if `repository` is null. */
  github: Pick<InstallationClient, "findIssue" | "getPermission"> | null;
};

const MAX_READ_TICKETS = 8;
/** Bounds the stored list for a description that names thousands of tickets. */
const MAX_LISTED_TICKETS = 30;

/**
 * Reads the tickets that `request` references. A tracker or an issue that cannot be read is listed in
 * `omittedGuidance`.
 */
export async function loadTickets(request: TicketRequest): Promise<TicketSelection> {
  const references = findTicketReferences(request).slice(0, MAX_LISTED_TICKETS);
  const referencesBySource = Object.groupBy(references.slice(0, MAX_READ_TICKETS), ({ source }) => source);
  const resultsByReference = new Map<TicketReference, TicketResult>();
  await Promise.all([
    ...TRACKER_NAMES.map((name) =>
      readTrackerTickets(request, name, referencesBySource[name] ?? [], resultsByReference),
    ),
    ...(referencesBySource.github ?? []).map(async (reference) => {
      const resultPromise = readIssue(request, reference).catch(() => "github_error" as const);
      resultsByReference.set(reference, await withTimeout(resultPromise, TICKET_TIMEOUT_MS, "github_error"));
    }),
  ]);

  const selection: TicketSelection = { tickets: [], omittedGuidance: [] };
  for (const reference of references) {
    const ticketResult = resultsByReference.get(reference) ?? "too_many_tickets";
    if (typeof ticketResult === "object") selection.tickets.push(ticketResult);
    else selection.omittedGuidance.push(markOmitted({ kind: "ticket", id: reference.id }, ticketResult));
  }
  return selection;
}

/** Returns null if this review may contain the private ticket `reference`. */
async function getDenialReason(
  request: TicketRequest,
  { referenceAuthorLogin }: TicketReference,
): Promise<GuidanceReason | null> {
  if (referenceAuthorLogin === null) return "untrusted_author";
  return request.isRepositoryPrivate().then(
    (isPrivate) => (isPrivate ? null : "public_repository"),
    () => "unknown_visibility",
  );
}

/** Stores the result of each of `references` in `resultsByReference`. A denied ticket is never requested. */
async function readTrackerTickets(
  request: TicketRequest,
  trackerName: TrackerName,
  references: TicketReference[],
  resultsByReference: Map<TicketReference, TicketResult>,
): Promise<void> {
  for (const reference of references) {
    const denialReason = await getDenialReason(request, reference);
    if (denialReason) resultsByReference.set(reference, denialReason);
  }
  const allowedReferences = references.filter((reference) => !resultsByReference.has(reference));
  if (allowedReferences.length === 0) return;
  const trackers = await request.getTrackers();
  const tickets = await trackers?.[trackerName]?.readTickets(allowedReferences);
  for (const [index, reference] of allowedReferences.entries())
    resultsByReference.set(
      reference,
      tickets?.[index] ?? (trackers ? "no_credentials" : "account_not_allowed"),
    );
}

/** A denied private issue gets the same reason as a missing one, so that the reason does not disclose its existence. */
async function readIssue(request: TicketRequest, reference: TicketReference): Promise<TicketResult> {
  const { github, repository, policy } = request;
  if (!github || !repository) return "not_accessible";
  const { id, project: name, number, referenceAuthorLogin } = reference;
  const { owner } = repository;
  const issue = await github.findIssue({ owner, name }, number);
  if (!issue || issue.repository.isPrivate) {
    const denialReason = await getDenialReason(request, reference);
    if (denialReason) return denialReason;
    if (!policy.issue_repositories.includes(name)) return "repository_not_listed";
    // Without this permission check, an admin of one repository could list any other and read its issues.
    if (!issue || (await github.getPermission({ owner, name }, referenceAuthorLogin ?? "")) === "none")
      return "not_accessible";
    if (
      `${issue.repository.owner}/${issue.repository.name}`.toLowerCase() !== `${owner}/${name}`.toLowerCase()
    )
      return "moved";
  }
  if (issue.isPullRequest) return "pull_request";
  return { id, title: issue.title, body: issue.body, isPrivate: issue.repository.isPrivate };
}
