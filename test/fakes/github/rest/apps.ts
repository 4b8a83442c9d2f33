import { hasPermission, isRepositoryInScope } from "#/test/fakes/github/auth/access.ts";
import type { Installation, Permissions, Repository } from "#/test/fakes/github/model/entities.ts";
import { createUnimplementedError, HttpError, requireFound } from "#/test/fakes/github/model/errors.ts";
import { toAppView, toInstallationView, toRepositoryView } from "#/test/fakes/github/views/accounts.ts";
import {
  defineRoute,
  paginateItems,
  type RestRoute,
  type RouteContext,
  respondCreated,
  respondOk,
} from "./route.ts";

const MAX_REPOSITORIES_PER_TOKEN = 500;

interface TokenRequest {
  repositories?: string[];
  repository_ids?: number[];
  permissions?: Permissions;
}

export const appRoutes = [
  defineJwtRoute("GET /app", ({ githubState }) =>
    respondOk({
      ...toAppView(githubState, githubState.app),
      installations_count: githubState.installations.size,
    }),
  ),

  defineJwtRoute("GET /app/installations", ({ githubState, url }) => {
    if (url.searchParams.has("since")) throw createUnimplementedError("the parameter since");
    return paginateItems(url, [...githubState.installations], (page) =>
      page.map((installation) => toInstallationView(githubState, installation)),
    );
  }),

  defineJwtRoute("GET /repos/{owner}/{repo}/installation", ({ githubState, params }) => {
    const repository = requireFound(githubState.findRepository(`${params.owner}/${params.repo}`));
    return respondOk(
      toInstallationView(githubState, requireFound(githubState.findRepositoryInstallation(repository))),
    );
  }),

  defineJwtRoute<TokenRequest>("POST /app/installations/{installation_id}/access_tokens", (context) => {
    const { githubState, tokens, params, body } = context;
    const installation = requireFound(
      [...githubState.installations].find(({ id }) => id === Number(params.installation_id)),
    );
    if (installation.suspendedAt) throw new HttpError(403, "This installation has been suspended");
    const permissions = narrowPermissions(installation, body);
    const repositories = narrowRepositories(installation, body);
    const { token, expiresAt } = tokens.issueInstallationToken({ installation, permissions, repositories });
    return respondCreated({
      token,
      expires_at: githubState.formatTimestamp(expiresAt),
      permissions,
      repository_selection: "selected",
      repositories: repositories?.map((repository) => toRepositoryView(githubState, repository)),
    });
  }),

  defineRoute("GET /installation/repositories", ({ githubState, caller, url }) => {
    if (caller.kind !== "installation") {
      throw new HttpError(403, "You must authenticate with an installation access token");
    }
    const repositories = githubState.repositories.filter((repository) =>
      isRepositoryInScope(caller, repository),
    );
    return paginateItems(url, repositories, (page) => ({
      total_count: repositories.length,
      repository_selection: "selected",
      repositories: page.map((repository) => toRepositoryView(githubState, repository)),
    }));
  }),
];

export function defineJwtRoute<Body>(
  endpoint: string,
  handleRequest: (context: RouteContext<Body>) => ReturnType<RestRoute["handleRequest"]>,
): RestRoute {
  return defineRoute<Body>(endpoint, (context) => {
    if (context.caller.kind !== "app") throw new HttpError(401, "A JSON web token could not be decoded");
    return handleRequest(context);
  });
}

function narrowPermissions(
  installation: Installation,
  { permissions = installation.permissions }: TokenRequest,
) {
  if (
    !Object.entries(permissions).every(([name, level]) =>
      hasPermission(installation.permissions, name, level),
    )
  ) {
    throw new HttpError(422, "The permissions requested are not granted to this installation.");
  }
  return { ...permissions, metadata: "read" } satisfies Permissions;
}

function narrowRepositories(installation: Installation, request: TokenRequest): Repository[] | undefined {
  const requestedKeys = [...(request.repositories ?? []), ...(request.repository_ids ?? [])];
  if (requestedKeys.length === 0) return undefined;
  if (requestedKeys.length > MAX_REPOSITORIES_PER_TOKEN)
    throw new HttpError(
      422,
      `A token can have at most ${MAX_REPOSITORIES_PER_TOKEN} repositories, not ${requestedKeys.length}.`,
    );
  return requestedKeys.map((key) => {
    const repository = [...installation.repositories].find(({ id, name }) => key === id || key === name);
    if (repository) return repository;
    throw new HttpError(
      422,
      "There is at least one repository that does not exist or is not accessible to the parent installation.",
    );
  });
}
