import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { spawnGitInLauncher } from "#/lib/adapters/git/launcher/client.ts";
import { authorizeCaller } from "#/test/fakes/github/auth/access.ts";
import type { ApiCaller, TokenStore } from "#/test/fakes/github/auth/tokens.ts";
import type { GitHubServices, HttpRequest, HttpResponse } from "#/test/fakes/github/http/messages.ts";
import { createUnimplementedError, HttpError, requireFound } from "#/test/fakes/github/model/errors.ts";
import { GIT_ENV } from "./bare-repository.ts";

const GIT_PATH_PATTERN = /^\/([^/]+\/[^/]+?)(?:\.git)?(\/info\/refs|\/git-upload-pack|\/git-receive-pack)$/;

/** In protocol version 2 the first response lists capabilities and no refs, so it is the same for all repositories. */
const advertisementsByRequestLine = new Map<string, HttpResponse>();

export async function serveGit(
  { githubState, tokens }: GitHubServices,
  request: HttpRequest,
): Promise<HttpResponse> {
  const [, repositoryName, service] = GIT_PATH_PATTERN.exec(request.url.pathname) ?? [];
  if (!repositoryName || !service) throw createUnimplementedError(`the path ${request.url.pathname}`);
  if (`${service}${request.url.search}`.includes("git-receive-pack"))
    throw createUnimplementedError(`git push to ${repositoryName}`);

  const repository = githubState.findRepository(repositoryName);
  if (!repository || repository.isPrivate || request.headers.authorization) {
    const caller = authenticateGitRequest(tokens, request.headers.authorization);
    authorizeCaller(caller, requireFound(repository), { permission: "contents:read" });
  }
  const serveFromRepository = () => runGitHttpBackend(requireFound(repository).git.dir, service, request);
  if (service !== "/info/refs" || request.headers["git-protocol"] !== "version=2")
    return serveFromRepository();

  const requestLine = `${request.method} ${request.url.search}`;
  const response = advertisementsByRequestLine.get(requestLine) ?? (await serveFromRepository());
  if (response.body?.toString().includes("version 2")) advertisementsByRequestLine.set(requestLine, response);
  return response;
}

function authenticateGitRequest(tokens: TokenStore, authorizationHeader = ""): ApiCaller {
  const [, encodedCredentials = ""] = /^basic (\S+)$/i.exec(authorizationHeader) ?? [];
  const [username, token = ""] = Buffer.from(encodedCredentials, "base64").toString().split(":");
  const caller = tokens.findCaller(token);
  if (caller && (caller.kind === "user" || username === "x-access-token")) return caller;
  throw new HttpError(401, "Invalid username or token.", undefined, {
    "www-authenticate": 'Basic realm="GitHub"',
  });
}

async function runGitHttpBackend(
  gitDir: string,
  service: string,
  request: HttpRequest,
): Promise<HttpResponse> {
  // The launcher passes text to stdin. An upload-pack request is ASCII, and git compresses a long one.
  const input = request.headers["content-encoding"] === "gzip" ? gunzipSync(request.body) : request.body;
  const env = {
    ...GIT_ENV,
    GIT_PROJECT_ROOT: gitDir,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: request.headers["git-protocol"]?.toString(),
    PATH_INFO: service,
    QUERY_STRING: request.url.search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    CONTENT_LENGTH: String(input.length),
  };
  // The backend reports an error in its output, so its exit status is ignored.
  const output = await buffer(
    spawnGitInLauncher({ args: ["http-backend"], cwd: gitDir, env, input: input.toString() }),
  );

  const headerEnd = output.indexOf("\r\n\r\n");
  const headerLines = output.toString("latin1", 0, headerEnd).split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(headerLines.map((line) => line.split(": ")));
  return { status: Number.parseInt(Status, 10), headers, body: output.subarray(headerEnd + 4) };
}
