"use client";

import { createORPCClient, onError } from "@orpc/client";
import type { AnyContractRouter } from "@orpc/contract";
import { OpenAPILink } from "@orpc/openapi-client/fetch";
import { createTanstackQueryUtils, type RouterUtils } from "@orpc/tanstack-query";
import { QueryClientProvider } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useState } from "react";
import { describeError } from "#/components/forms/issues.ts";
import { parseErrorBody } from "#/lib/server/api/error-body.ts";
import type { ApiClient } from "#/lib/server/api/router.ts";
import { buildSignInPath, createQueryClient, type RequestError } from "./query-client.ts";

export type ApiQueryUtils = RouterUtils<ApiClient>;

const ApiContext = createContext<ApiQueryUtils | null>(null);

/** Returns the query and mutation options of every /api/v1 operation. */
export function useApi(): ApiQueryUtils {
  const api = use(ApiContext);
  if (!api) throw new Error("useApi must be called inside <Providers>");
  return api;
}

export function ApiProvider(props: { contractJson: string; children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  const [api] = useState(() => createApiClient(JSON.parse(props.contractJson)));
  return (
    <QueryClientProvider client={queryClient}>
      <ApiContext value={api}>{props.children}</ApiContext>
    </QueryClientProvider>
  );
}

function createApiClient(contract: AnyContractRouter): ApiQueryUtils {
  const link = new OpenAPILink(contract, {
    url: () => `${location.origin}/api/v1`,
    fetch: (request, init) => fetch(request, init).catch(rethrowNetworkError),
    customErrorResponseBodyDecoder: parseErrorBody,
    interceptors: [onError(rewriteValidationMessage), onError(redirectIfUnauthenticated)],
  });
  return createTanstackQueryUtils<ApiClient>(createORPCClient(link));
}

/** `fetch` rejects with a TypeError on a network failure, and its message differs by browser. */
function rethrowNetworkError(error: unknown): never {
  if (!(error instanceof TypeError)) throw error;
  throw new Error("Tribunal cannot be reached. Check your connection, then try again.", { cause: error });
}

function rewriteValidationMessage(error: unknown): void {
  const requestError = error as RequestError;
  if (requestError.data?.issues) requestError.message = describeError(requestError);
}

function redirectIfUnauthenticated(error: unknown): void {
  if ((error as RequestError).status !== 401 || location.pathname === "/sign-in") return;
  location.assign(buildSignInPath(location.pathname + location.search + location.hash));
}
