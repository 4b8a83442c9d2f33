import { type AccessRequirement, authorizeCaller } from "#/test/fakes/github/auth/access.ts";
import type { ApiCaller } from "#/test/fakes/github/auth/tokens.ts";
import type { GitHubServices, HttpResponse } from "#/test/fakes/github/http/messages.ts";
import type { Pull, Repository } from "#/test/fakes/github/model/entities.ts";
import { requireFound } from "#/test/fakes/github/model/errors.ts";

export interface RouteContext<Body = unknown> extends GitHubServices {
  caller: ApiCaller;
  url: URL;
  params: Record<string, string>;
  /** The request body, validated against GitHub's schema. */
  body: Body;
}

export interface RestRoute {
  /** The method and path from GitHub's OpenAPI description, such as "GET /repos/{owner}/{repo}/pulls". */
  endpoint: string;
  /** The route requires no token, and its calls are attributed to the App. */
  isAnonymous?: boolean;
  handleRequest(context: RouteContext): HttpResponse;
}

export function defineRoute<Body>(
  endpoint: string,
  handleRequest: (context: RouteContext<Body>) => HttpResponse,
): RestRoute {
  return { endpoint, handleRequest };
}

export function defineRepositoryRoute<Body>(
  endpoint: string,
  requirement: AccessRequirement,
  handleRequest: (context: RouteContext<Body> & { repository: Repository }) => HttpResponse,
): RestRoute {
  return defineRoute<Body>(endpoint, (context) => {
    const repository = requireFound(
      context.githubState.findRepository(`${context.params.owner}/${context.params.repo}`),
    );
    authorizeCaller(context.caller, repository, requirement);
    return handleRequest({ ...context, repository });
  });
}

export function definePullRoute<Body>(
  endpoint: string,
  requirement: AccessRequirement,
  handleRequest: (context: RouteContext<Body> & { pull: Pull }) => HttpResponse,
): RestRoute {
  return defineRepositoryRoute<Body>(endpoint, requirement, (context) => {
    const pullNumber = Number(context.params.pull_number ?? context.params.issue_number);
    return handleRequest({
      ...context,
      pull: requireFound(context.repository.pulls.find((pull) => pull.number === pullNumber)),
    });
  });
}

export const respondOk = (body: unknown): HttpResponse => ({ status: 200, body });

export const respondCreated = (body: unknown): HttpResponse => ({ status: 201, body });

/** Returns the page of `items` that `url` requests, with its `Link` header. */
export function paginateItems<Item>(
  url: URL,
  items: Item[],
  renderPage: (page: Item[]) => unknown,
): HttpResponse {
  const pageSize = Math.min(Number(url.searchParams.get("per_page")) || 30, 100);
  const page = Number(url.searchParams.get("page")) || 1;
  const lastPageNumber = Math.ceil(items.length / pageSize);
  const pageNumbersByRelation = {
    ...(page < lastPageNumber && { next: page + 1, last: lastPageNumber }),
    ...(page > 1 && { prev: page - 1, first: 1 }),
  };
  const links = Object.entries(pageNumbersByRelation).map(([relation, linkedPageNumber]) => {
    const pageUrl = new URL(url);
    pageUrl.searchParams.set("page", String(linkedPageNumber));
    return `<${pageUrl}>; rel="${relation}"`;
  });
  const body = renderPage(items.slice((page - 1) * pageSize, page * pageSize));
  return { status: 200, headers: links.length > 0 ? { link: links.join(", ") } : {}, body };
}
