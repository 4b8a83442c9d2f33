import type { Octokit } from "@octokit/core";
import type { Endpoints } from "@octokit/types";
import { classifyGitHubError, classifyGraphqlError, GitHubClientError, type GraphqlError } from "./errors.ts";

export type ApiResponse<Data> = { status: number; data: Data; headers: { etag?: string; link?: string } };

export type RestRoute = keyof Endpoints;
export type RouteParameters<Name extends RestRoute> = Endpoints[Name]["parameters"];
export type RouteData<Name extends RestRoute> = Endpoints[Name]["response"]["data"];

/** No method retries: a failed write may have taken effect, and only the caller can check that. */
export type GitHubApi = {
  requestRest<Name extends RestRoute>(
    route: Name,
    parameters?: RouteParameters<Name> & { headers?: Record<string, string | undefined> },
  ): Promise<ApiResponse<RouteData<Name>>>;
  /** An error under one of `optionalFields` leaves that field null. Any other error throws. */
  requestGraphql<Data>(query: string, variables: object, optionalFields?: string[]): Promise<Data>;
};

const REQUEST_TIMEOUT_MS = 30_000;
const API_VERSION_HEADERS = { "x-github-api-version": "2022-11-28" };

/** `signal` aborts every request. */
export function createApi(
  octokit: Pick<Octokit, "request">,
  apiUrl: string,
  signal?: AbortSignal,
): GitHubApi {
  async function requestRest<Data>(
    route: string,
    { headers, ...parameters }: Record<string, unknown> = {},
  ): Promise<ApiResponse<Data>> {
    const timeoutSignal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    try {
      return await octokit.request(route, {
        ...parameters,
        headers: { ...API_VERSION_HEADERS, ...(headers as object) },
        request: { signal: signal ? AbortSignal.any([signal, timeoutSignal]) : timeoutSignal },
      });
    } catch (error) {
      if ((error as { status?: number }).status === 304)
        return { status: 304, data: null as Data, headers: {} };
      throw classifyGitHubError(error);
    }
  }

  return {
    requestRest: requestRest as GitHubApi["requestRest"],
    async requestGraphql<Data>(query: string, variables: object, optionalFields: string[] = []) {
      const url = `${apiUrl.replace(/\/v3$/, "")}/graphql`;
      const response = await requestRest<{ data: Data; errors?: GraphqlError[] }>(`POST ${url}`, {
        data: { query, variables },
      });
      const graphqlError = response.data.errors?.find(
        ({ path }) => !path?.some((segment) => optionalFields.includes(String(segment))),
      );
      if (!graphqlError) return response.data.data;
      throw classifyGraphqlError(graphqlError, response.headers);
    },
  };
}

export function isNotFound(error: unknown): boolean {
  return error instanceof GitHubClientError && error.status === 404;
}
