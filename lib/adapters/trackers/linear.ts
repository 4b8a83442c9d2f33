import * as z from "zod";
import type { Ticket } from "#/lib/domain/tickets/ticket.ts";
import type { LinearConfig } from "./config.ts";
import {
  createCredentialError,
  createRateLimitError,
  requestJson,
  type TrackerClient,
  type TrackerError,
  type TrackerResponse,
  toTrackerError,
} from "./request.ts";

/** Unlike `issue(id:)`, a filter does not fail for a missing ticket, or follow one that moved to another team. */
const ISSUES_QUERY = `query Issues($teams: [String!], $numbers: [Float!], $cursor: String) {
  issues(filter: { team: { key: { in: $teams } }, number: { in: $numbers } }, includeArchived: true, first: 20, after: $cursor) {
    nodes { identifier title description trashed }
    pageInfo { hasNextPage endCursor }
  }
}`;

const issuesSchema = z.object({
  issues: z.object({
    nodes: z.array(
      z.object({
        identifier: z.string(),
        title: z.string(),
        description: z.string().nullable(),
        trashed: z.boolean().nullable(),
      }),
    ),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  }),
});

const errorsSchema = z.object({
  errors: z.array(z.object({ extensions: z.object({ code: z.string().optional() }).optional() })),
});

export function createLinearClient({ url, token }: LinearConfig): TrackerClient {
  async function runQuery<Data>(
    schema: z.ZodType<Data>,
    request: object,
    signal: AbortSignal,
  ): Promise<Data> {
    const response = await requestJson(`${url}/graphql`, {
      method: "POST",
      // An API key has no `Bearer` prefix.
      headers: { authorization: token, "content-type": "application/json" },
      body: JSON.stringify(request),
      signal,
    });
    const parseResult = z.object({ data: schema }).safeParse(response.body);
    if (!parseResult.success) throw toLinearError(response);
    return parseResult.data.data;
  }

  return {
    async readTickets(references, signal) {
      const teams = references.map(({ project }) => project);
      const numbers = references.map(({ number }) => number);
      const ticketsById = new Map<string, Ticket>();
      let cursor: string | null = null;
      do {
        const request: object = { query: ISSUES_QUERY, variables: { teams, numbers, cursor } };
        const { nodes, pageInfo } = (await runQuery(issuesSchema, request, signal)).issues;
        for (const { identifier: id, title, description, trashed } of nodes)
          if (!trashed) ticketsById.set(id, { id, title, body: description ?? "", isPrivate: true });
        cursor = pageInfo.hasNextPage ? pageInfo.endCursor : null;
      } while (cursor);
      return references.map(({ id }) => ticketsById.get(id) ?? "not_accessible");
    },
    async checkCredentials(signal) {
      await runQuery(
        z.object({ viewer: z.object({ id: z.string() }) }),
        { query: "{ viewer { id } }" },
        signal,
      );
    },
  };
}

/** Linear reports a rate limit with HTTP 400 and an error code. */
function toLinearError(response: TrackerResponse): TrackerError {
  const errorCodes =
    errorsSchema.safeParse(response.body).data?.errors.map(({ extensions }) => extensions?.code) ?? [];
  if (errorCodes.includes("RATELIMITED"))
    return createRateLimitError(Number(response.headers.get("x-ratelimit-requests-reset")) || null);
  return errorCodes.includes("AUTHENTICATION_ERROR") ? createCredentialError() : toTrackerError(response);
}
