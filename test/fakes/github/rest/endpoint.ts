import { createHash } from "node:crypto";
import { canAccessRepository } from "#/test/fakes/github/auth/access.ts";
import {
  type GitHubServices,
  type HttpRequest,
  type HttpResponse,
  parseJsonBody,
} from "#/test/fakes/github/http/messages.ts";
import {
  ContractViolation,
  createUnimplementedError,
  requireFound,
} from "#/test/fakes/github/model/errors.ts";
import { formatFullName, type GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { fillAndValidate, findSchemaError } from "#/test/fakes/github/schemas/contract.ts";
import { restRoutes } from "./routes.ts";

const API_VERSION = "2022-11-28";

const routeMatchers = restRoutes.map((route) => ({
  route,
  pattern: compileRoutePattern(route.endpoint),
}));

export function serveRest(services: GitHubServices, request: HttpRequest): HttpResponse {
  const { githubState, tokens, rateLimiter } = services;
  const { method, url, headers } = request;
  const version = headers["x-github-api-version"] ?? API_VERSION;
  if (version !== API_VERSION) throw createUnimplementedError(`API version ${version}`);

  const { route, params } = matchRoute(method, resolveRepositoryPath(githubState, url.pathname));
  const caller = route.isAnonymous
    ? { kind: "app" as const, account: githubState.app.bot }
    : tokens.authenticateRequest(headers.authorization);
  const repository = params.repo ? githubState.findRepository(`${params.owner}/${params.repo}`) : undefined;
  if (
    repository &&
    canAccessRepository(caller, repository) &&
    formatFullName(repository).toLowerCase() !== `${params.owner}/${params.repo}`.toLowerCase()
  ) {
    const location = url.href.replace(/\/repos\/[^/]+\/[^/?]+/, `/repositories/${repository.id}`);
    return {
      status: method === "GET" ? 301 : 307,
      headers: { location },
      body: { message: "Moved Permanently" },
    };
  }

  const creationCount = Number(method === "POST" && caller.kind !== "app");
  rateLimiter.admitRequest(caller, "core", { isWrite: method !== "GET", creationCount });
  const body = parseJsonBody(request);
  const errorMessage =
    findSchemaError(`${route.endpoint} query`, parseQuery(url)) ??
    findSchemaError(`${route.endpoint} request`, body);
  if (errorMessage) throw new ContractViolation(422, `Invalid request. ${errorMessage}`);

  const routeResponse = route.handleRequest({ ...services, caller, url, params, body });
  const fullResponse = {
    ...routeResponse,
    body:
      routeResponse.status === 302
        ? undefined
        : fillAndValidate(`${route.endpoint} response`, routeResponse.body, githubState),
  };
  const response = method === "GET" ? applyEtag(fullResponse, headers) : fullResponse;
  const rateLimitHeaders = rateLimiter.chargeRequest(caller, "core", response.status === 304 ? 0 : 1);
  return { ...response, headers: { ...response.headers, ...rateLimitHeaders } };
}

/** Compiles `endpoint` to a regular expression. Only the `{ref}` parameter matches slashes. */
function compileRoutePattern(endpoint: string): RegExp {
  const path = endpoint.replace("{ref}", "(?<ref>.+)").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
  return new RegExp(`^${path.replace(" ", " /api/v3")}$`);
}

function matchRoute(method: string, path: string) {
  for (const { route, pattern } of routeMatchers) {
    const match = pattern.exec(`${method} ${path}`);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {}).map(([name, value]) => [
      name,
      decodeURIComponent(value),
    ]);
    return { route, params: Object.fromEntries(params) as Record<string, string> };
  }
  throw createUnimplementedError(`the endpoint ${method} ${path}`);
}

/** Rewrites `/repositories/{id}`, the redirect target after a rename, to `/repos/{owner}/{repo}`. */
function resolveRepositoryPath(githubState: GitHubState, path: string): string {
  return path.replace(
    /^\/api\/v3\/repositories\/(\d+)/,
    (_, id) =>
      `/api/v3/repos/${formatFullName(requireFound(githubState.findEntity("Repository", Number(id))))}`,
  );
}

function parseQuery({ searchParams }: URL) {
  const typedEntries = [...searchParams].map(([name, value]) => [
    name,
    name.endsWith("page") ? Number(value) : value,
  ]);
  return Object.fromEntries(typedEntries);
}

/** Adds a token-specific ETag to `response`, or returns a 304 if `If-None-Match` matches that ETag. */
function applyEtag(
  response: HttpResponse,
  { authorization, "if-none-match": requestEtag }: HttpRequest["headers"],
): HttpResponse {
  const strongEtag = `"${createHash("sha256")
    .update(JSON.stringify([authorization, response.body]))
    .digest("hex")}"`;
  const etag = `W/${strongEtag}`;
  if (requestEtag === etag || requestEtag === strongEtag) return { status: 304, headers: { etag } };
  return { ...response, headers: { ...response.headers, etag } };
}
