import assert from "node:assert";
import { startTrackerServer } from "./server.ts";

type JiraIssue = { key: string; oldKey?: string; summary: string; description?: string; security?: object };

const API_TOKEN = "jira-test-token";
const SUPPORTED_FIELD_NAMES = ["summary", "description", "security"];

/**
 * Starts a fake Jira of the type `deployment` that serves `issues`. Cloud uses basic authentication; Data Center uses a
 * bearer token and a context path.
 */
export async function startJira(
  deployment: "cloud" | "data-center",
  issues: JiraIssue[],
  { requestLimit = 100 } = {},
) {
  const isCloud = deployment === "cloud";
  const email = isCloud ? "reader@example.com" : null;
  const authorization = isCloud ? `Basic ${btoa(`${email}:${API_TOKEN}`)}` : `Bearer ${API_TOKEN}`;
  const contextPath = isCloud ? "" : "/jira";
  let requestCount = 0;
  const server = await startTrackerServer(({ method, url = "", headers }) => {
    const { pathname, searchParams } = new URL(url, "http://jira.test");
    const routeMatch = new RegExp(`^${contextPath}/rest/api/2/(?:myself|issue/([A-Z]\\w*-\\d+))$`).exec(
      pathname,
    );
    assert(method === "GET" && routeMatch, `${method} ${pathname} is not implemented`);
    const [, issueKey] = routeMatch;
    const notFoundResponse = { status: 404, body: { errorMessages: ["Issue does not exist"], errors: {} } };
    // Cloud handles a request with invalid credentials as anonymous.
    if (headers.authorization !== authorization)
      return isCloud && issueKey
        ? { ...notFoundResponse, headers: { "x-seraph-loginreason": "AUTHENTICATED_FAILED" } }
        : { status: 401 };
    if (++requestCount > requestLimit) return { status: 429, headers: { "retry-after": "30" } };
    if (!issueKey) return { status: 200, body: { displayName: "Reader", active: true } };
    const issue = issues.find((candidate) => [candidate.key, candidate.oldKey].includes(issueKey));
    if (!issue) return notFoundResponse;
    const fieldNames = searchParams.get("fields")?.split(",") ?? SUPPORTED_FIELD_NAMES;
    assert(
      fieldNames.every((name) => SUPPORTED_FIELD_NAMES.includes(name)),
      `fields=${fieldNames} is not implemented`,
    );
    const fields = Object.fromEntries(fieldNames.map((name) => [name, issue[name] ?? null]));
    return { status: 200, body: { id: "10000", key: issue.key, fields } };
  });
  return Object.assign(server, { url: server.url + contextPath, token: API_TOKEN, email });
}
