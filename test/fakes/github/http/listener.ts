import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serveWebFlow } from "#/test/fakes/github/auth/web-flow.ts";
import { serveGit } from "#/test/fakes/github/git/smart-http.ts";
import { serveGraphql } from "#/test/fakes/github/graphql/endpoint.ts";
import { ContractViolation, HttpError } from "#/test/fakes/github/model/errors.ts";
import { isAppPage, serveAppPage } from "#/test/fakes/github/registration/pages.ts";
import { JOB_LOG_PATH, serveJobLog } from "#/test/fakes/github/rest/checks.ts";
import { serveRest } from "#/test/fakes/github/rest/endpoint.ts";
import type { GitHubServices, HttpRequest, HttpResponse, PageHandler } from "./messages.ts";
import type { LoggedRequest, RequestInterceptor } from "./request-interceptor.ts";

const HANDLER_BY_REQUEST_KIND = { rest: serveRest, graphql: serveGraphql, git: serveGit, web: serveWeb };
const MAX_CONCURRENT_REQUESTS = 100;

export function createListener(
  services: GitHubServices,
  interceptor: RequestInterceptor,
  { latencyMs, servePage }: { latencyMs: number; servePage?: PageHandler },
): RequestListener {
  const { githubState } = services;
  let inFlightCount = 0;

  async function serveRequest(request: HttpRequest, loggedRequest: LoggedRequest): Promise<HttpResponse> {
    try {
      if (!request.headers["user-agent"]) throw new ContractViolation(403, "A User-Agent header is required");
      if (inFlightCount > MAX_CONCURRENT_REQUESTS)
        throw new HttpError(403, "You have exceeded a secondary rate limit.");
      return (
        servePage?.(services, request) ??
        (await HANDLER_BY_REQUEST_KIND[loggedRequest.kind](services, request))
      );
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      const { status, headers, message, errors } = error;
      if (error instanceof ContractViolation)
        githubState.violations.push(`${loggedRequest.method} ${loggedRequest.path}: ${error.reason}`);
      return { status, headers, body: { message, errors, status: String(status) } };
    }
  }

  return async (message, response) => {
    const request = await readRequest(message, githubState.url);
    if (!request) return;
    const loggedRequest = toLoggedRequest(request);
    inFlightCount++;
    const httpResponse = await interceptor
      .interceptRequest(loggedRequest, async () => {
        if (latencyMs > 0) await sleep(latencyMs);
        return serveRequest(request, loggedRequest);
      })
      .catch((error: Error): HttpResponse => {
        githubState.violations.push(`${loggedRequest.method} ${loggedRequest.path}: ${error.stack}`);
        return { status: 500, body: { message: error.message } };
      });
    inFlightCount--;
    loggedRequest.status = httpResponse.status;
    writeResponse(response, httpResponse);
  };
}

/**
 * Reads `incomingMessage` with its body. Returns undefined if the client disconnects before the request is complete.
 */
async function readRequest(
  incomingMessage: IncomingMessage,
  origin: string,
): Promise<HttpRequest | undefined> {
  const { method = "GET", url = "/", headers } = incomingMessage;
  const body = await buffer(incomingMessage).catch(() => undefined);
  return body && { method, url: new URL(origin + url), headers, body };
}

function toLoggedRequest({ method, url, body: bytes }: HttpRequest): LoggedRequest {
  const path = url.pathname;
  const kind = classifyRequestPath(path);
  const body = kind === "git" ? "" : bytes.toString();
  const isWrite = {
    rest: method !== "GET" && !path.endsWith("/access_tokens"),
    graphql: /("query":\s*"|\})(\s|\\n)*mutation\b/.test(body),
    git: path.endsWith("/git-receive-pack"),
    web: false,
  }[kind];
  return { method, path, query: url.search, body, status: 0, kind, isWrite, receivedAtMs: Date.now() };
}

function serveWeb(services: GitHubServices, request: HttpRequest): HttpResponse {
  if (request.url.pathname.startsWith(JOB_LOG_PATH)) return serveJobLog(services, request);
  return (isAppPage(request.url.pathname) ? serveAppPage : serveWebFlow)(services, request);
}

function classifyRequestPath(path: string): LoggedRequest["kind"] {
  if (path.startsWith("/api/")) return path === "/api/graphql" ? "graphql" : "rest";
  return path.startsWith("/login/") || path.startsWith(JOB_LOG_PATH) || isAppPage(path) ? "web" : "git";
}

function writeResponse(
  response: ServerResponse,
  { status, headers, body, rewriteJson = String }: HttpResponse,
): void {
  if (status === 0) {
    response.destroy();
    return;
  }
  const isJson = body !== undefined && typeof body !== "string" && !Buffer.isBuffer(body);
  response.writeHead(status, {
    ...(isJson && { "content-type": "application/json; charset=utf-8" }),
    ...headers,
  });
  response.end(isJson ? rewriteJson(JSON.stringify(body)) : body);
}
