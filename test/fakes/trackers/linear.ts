import assert from "node:assert";
import { buildSchema, graphql } from "graphql";
import { type FakeResponse, startTrackerServer } from "./server.ts";

type LinearIssue = {
  identifier: string;
  title: string;
  description?: string;
  isArchived?: boolean;
  trashed?: boolean;
};

/** A subset of Linear's schema, with its names and nullability. It has no mutations. */
const GRAPHQL_SCHEMA = buildSchema(`
  input StringComparator { in: [String!] }
  input NumberComparator { in: [Float!] }
  input TeamFilter { key: StringComparator }
  input IssueFilter { team: TeamFilter, number: NumberComparator }
  type Issue { identifier: String!, title: String!, description: String, trashed: Boolean }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type IssueConnection { nodes: [Issue!]!, pageInfo: PageInfo! }
  type User { id: ID! }
  type Query {
    viewer: User!
    issues(filter: IssueFilter, first: Int, after: String, includeArchived: Boolean): IssueConnection!
  }
`);

const API_TOKEN = "linear-test-token";

export async function startLinear(issues: LinearIssue[], { requestLimit = 2_500 } = {}) {
  const rateLimitResetAt = Date.now() + 30 * 60_000;
  let requestCount = 0;
  const buildErrorResponse = (status: number, code: string, type: string): FakeResponse => ({
    status,
    headers: { "x-ratelimit-requests-reset": String(rateLimitResetAt) },
    body: { errors: [{ message: type, extensions: { code, type } }] },
  });
  const rootValue = {
    viewer: { id: "1" },
    issues({ filter, first = 50, after, includeArchived }) {
      assert(first <= 250, `The argument "first" is ${first}, but the maximum is 250`);
      const matchingIssues = issues.filter(({ identifier, isArchived, trashed }) => {
        const [teamKey, number] = identifier.split("-");
        const isMatch = filter.team.key.in.includes(teamKey) && filter.number.in.includes(Number(number));
        return isMatch && (includeArchived || !(isArchived || trashed));
      });
      const startIndex = matchingIssues.findIndex(({ identifier }) => identifier === after) + 1;
      const nodes = matchingIssues.slice(startIndex, startIndex + first);
      return {
        nodes,
        pageInfo: {
          hasNextPage: startIndex + first < matchingIssues.length,
          endCursor: nodes.at(-1)?.identifier,
        },
      };
    },
  };
  const server = await startTrackerServer(async ({ method, url, headers }, body) => {
    assert.equal(`${method} ${url} ${headers["content-type"]}`, "POST /graphql application/json");
    if (headers.authorization !== API_TOKEN)
      return buildErrorResponse(401, "AUTHENTICATION_ERROR", "authentication error");
    if (++requestCount > requestLimit) return buildErrorResponse(400, "RATELIMITED", "ratelimited");
    const { query: source, variables: variableValues } = JSON.parse(body);
    const executionResult = await graphql({ schema: GRAPHQL_SCHEMA, source, variableValues, rootValue });
    assert.ifError(executionResult.errors?.[0]);
    return { status: 200, body: executionResult };
  });
  return Object.assign(server, { token: API_TOKEN });
}
