import { createORPCClient } from "@orpc/client";
import { createTanstackQueryUtils, generateOperationKey } from "@orpc/tanstack-query";
import { dehydrate, HydrationBoundary } from "@tanstack/react-query";
import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import type { ApiClient, ApiOutputs } from "#/lib/server/api/router.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";
import { buildSignInPath, createQueryClient, type RequestError, UNAVAILABLE_DIGEST } from "./query-client.ts";
import { PATH_HEADER } from "./request-headers.ts";

type ApiOperation = (input: unknown) => Promise<unknown>;

const getRequestClient = cache(
  async (): Promise<ApiClient> => getCurrentRuntime().api.createClient(await headers()),
);

/** Returns the query client of the current request. */
export const getServerQueryClient = cache(createQueryClient);

/** Calls an operation as the requesting user, and caches the response for `QueryHydrationBoundary`. */
export const server: ApiClient = createORPCClient({
  async call(path, input) {
    const response = await callOperation(path, input);
    getServerQueryClient().setQueryData(generateOperationKey(path, { type: "query", input }), response);
    return response;
  },
});

/** Server-side query options. For an infinite query, pass them to `getServerQueryClient().fetchInfiniteQuery`. */
export const serverQueries = createTanstackQueryUtils<ApiClient>(createORPCClient({ call: callOperation }));

/** Passes the server's query cache to the queries in `children`. */
export function QueryHydrationBoundary({ children }: { children: ReactNode }): ReactNode {
  return <HydrationBoundary state={dehydrate(getServerQueryClient())}>{children}</HydrationBoundary>;
}

/** Returns null for an anonymous user, whereas `server.me()` redirects to the sign-in page. */
export const getCurrentViewer = cache(
  async (): Promise<ApiOutputs["me"] | null> =>
    (await getRequestClient())
      .me()
      .catch((error: RequestError) => (error.status === 401 ? null : Promise.reject(error))),
);

async function callOperation(path: readonly string[], input: unknown): Promise<unknown> {
  const requestHeaders = await headers();
  const client: object = await getRequestClient();
  const operation = path.reduce((router, name) => Reflect.get(router, name), client) as ApiOperation;
  return operation(input).catch((error: RequestError) => {
    if (error.status === 401) redirect(buildSignInPath(requestHeaders.get(PATH_HEADER) ?? "/"));
    const hasInvalidId = error.data?.issues?.some(({ field }) => field.endsWith("Id"));
    if (error.status === 404 || hasInvalidId) notFound();
    if (error.status === 503) throw Object.assign(error, { digest: UNAVAILABLE_DIGEST });
    throw error;
  });
}
