import * as z from "zod";
import type { TicketReference, TicketResult } from "#/lib/domain/tickets/ticket.ts";
import type { JiraConfig } from "./config.ts";
import {
  createCredentialError,
  requestJson,
  type TrackerClient,
  type TrackerResponse,
  toTrackerError,
} from "./request.ts";

const issueSchema = z.object({
  key: z.string(),
  fields: z.object({
    summary: z.string(),
    description: z.string().nullish(),
    security: z.object({}).nullish(),
  }),
});

/** With these values of `X-Seraph-LoginReason`, Jira has handled the request as anonymous, and may return 404. */
const LOGIN_FAILURE_PATTERN = /AUTHENTICATED_FAILED|AUTHENTICATION_DENIED/;

/** Uses version 2 of the REST API, which Cloud and Data Center both support, and which returns a description as text. */
export function createJiraClient({ url, token, email }: JiraConfig): TrackerClient {
  const authorization = email
    ? `Basic ${Buffer.from(`${email}:${token}`).toString("base64")}`
    : `Bearer ${token}`;

  async function getResource(path: string, signal: AbortSignal): Promise<TrackerResponse> {
    const headers = { authorization, accept: "application/json" };
    const response = await requestJson(`${url}/rest/api/2/${path}`, { headers, signal });
    if (LOGIN_FAILURE_PATTERN.test(response.headers.get("x-seraph-loginreason") ?? ""))
      throw createCredentialError();
    return response;
  }

  async function readTicket({ id, project }: TicketReference, signal: AbortSignal): Promise<TicketResult> {
    const response = await getResource(`issue/${id}?fields=summary,description,security`, signal);
    if (response.status === 404 || response.status === 403) return "not_accessible";
    const issue = issueSchema.safeParse(response.body).data;
    if (!issue) throw toTrackerError(response);
    // Jira resolves the old key of a ticket that moved to a project that the policy may not list.
    if (!issue.key.startsWith(`${project}-`)) return "moved";
    const { summary, description, security } = issue.fields;
    return security ? "restricted" : { id, title: summary, body: description ?? "", isPrivate: true };
  }

  return {
    readTickets: (references, signal) =>
      Promise.all(references.map((reference) => readTicket(reference, signal))),
    async checkCredentials(signal) {
      const response = await getResource("myself", signal);
      if (!z.object({ active: z.literal(true) }).safeParse(response.body).success)
        throw toTrackerError(response);
    },
  };
}
