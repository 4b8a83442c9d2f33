import { type AnyContractRouter, minifyContractRouter } from "@orpc/contract";
import { OpenAPIHandler } from "@orpc/openapi/fetch";
import { createRouterClient, ORPCError } from "@orpc/server";
import { experimental_ZodSmartCoercionPlugin as CoercionPlugin } from "@orpc/zod/zod4";
import type { Database } from "#/db/database.ts";
import { isCrossOrigin, resolveOrigin } from "#/lib/domain/access/origin.ts";
import { readCredential } from "#/lib/server/auth/authenticate.ts";
import { PermissionLookupError, type Viewer, type ViewerFinder } from "#/lib/server/auth/viewer.ts";
import type { InstanceContext, RequestContext } from "./context.ts";
import { toErrorBody } from "./error-body.ts";
import {
  type ApiError,
  createForbiddenError,
  createUnavailableError,
  createValidationError,
} from "./errors.ts";
import { API_PREFIX, generateOpenApiDocument } from "./openapi-document.ts";
import { createRateLimiter, REQUESTS_PER_MINUTE } from "./rate-limit.ts";
import { createBufferedRequest } from "./request-body.ts";
import { type ApiClient, router } from "./router.ts";
import { createChangeFeed } from "./routers/events/feed.ts";
import { findUnknownFields } from "./validate-input.ts";

export type ApiServer = {
  /** Handles a request for any path under /api/v1. */
  handleRequest(request: Request): Promise<Response>;
  /** Calls the procedures in process, as the viewer that `headers` authenticate. Valid for one request. */
  createClient(headers: Headers): ApiClient;
  /** The routes without handlers, from which the browser builds its client. */
  contract: AnyContractRouter;
  /** Closes all event streams, which would otherwise block a shutdown. */
  endStreams(): void;
};

export type ApiDependencies = {
  getInstanceContext(): InstanceContext;
  database: Pick<Database, "listen">;
  findViewer: ViewerFinder;
  getPublicUrl(): string | null;
};

const MAX_BODY_BYTES = 1024 * 1024;

export function createApi({
  getInstanceContext,
  database,
  findViewer,
  getPublicUrl,
}: ApiDependencies): ApiServer {
  const handler = new OpenAPIHandler<RequestContext>(router, {
    plugins: [new CoercionPlugin()],
    customErrorResponseBodyEncoder: toErrorBody,
  });
  const changeFeed = createChangeFeed(database);
  const getRetryAfterSeconds = createRateLimiter();
  let openApiDocumentPromise: Promise<object> | undefined;

  async function authenticateRequest(headers: Headers): Promise<Viewer | null> {
    const credential = readCredential(headers, resolveOrigin(headers, getPublicUrl()));
    const viewer = credential && (await findViewer(credential).catch(throwPermissionsUnavailable));
    const retryAfterSeconds = viewer && getRetryAfterSeconds(viewer.id, Date.now());
    if (!retryAfterSeconds) return viewer;
    const message = `You have made ${REQUESTS_PER_MINUTE} requests in a minute. Wait ${retryAfterSeconds} s.`;
    throw new ORPCError("TOO_MANY_REQUESTS", { message, data: { retryAfter: retryAfterSeconds } });
  }

  function throwPermissionsUnavailable(error: unknown): never {
    if (!(error instanceof PermissionLookupError)) throw error;
    getInstanceContext().log.warn({ err: error.cause }, "The permission lookup on GitHub failed");
    throw createUnavailableError(
      "GitHub is not responding, so Tribunal cannot check your permissions. Try again shortly.",
    );
  }

  function createRequestContext(headers: Headers): RequestContext {
    return { ...getInstanceContext(), headers, changeFeed, findViewer: () => authenticateRequest(headers) };
  }

  async function routeRequest(request: Request): Promise<Response> {
    const { method, headers } = request;
    const { pathname, searchParams } = new URL(request.url);
    if (method === "GET" && pathname === `${API_PREFIX}/openapi.json`) {
      openApiDocumentPromise ??= generateOpenApiDocument();
      return Response.json(await openApiDocumentPromise);
    }
    if (method !== "GET" && isCrossOrigin(headers, getPublicUrl())) {
      return toErrorResponse(createForbiddenError(`Cross-origin requests must use GET, not ${method}.`));
    }
    if (isFormRequest(headers)) {
      const message = "Send the body as JSON, with the header `Content-Type: application/json`.";
      return toErrorResponse(new ORPCError("BAD_REQUEST", { message }));
    }
    if (method !== "GET" && searchParams.size > 0) {
      const message = "is a query parameter, which is allowed only in a GET request";
      return toErrorResponse(
        createValidationError(...findUnknownFields(Object.fromEntries(searchParams), undefined, message)),
      );
    }
    // `request.signal` does not fire after `request` is garbage-collected, so `context` retains a reference.
    const context = { ...createRequestContext(headers), request };
    const bufferedRequest = await createBufferedRequest(request, MAX_BODY_BYTES);
    if (!bufferedRequest) {
      const message = `The request body exceeds ${MAX_BODY_BYTES} bytes.`;
      return toErrorResponse(new ORPCError("PAYLOAD_TOO_LARGE", { message }));
    }
    const { response } = await handler.handle(bufferedRequest, { prefix: API_PREFIX, context });
    const message = `No route matches ${method} ${pathname}. ${API_PREFIX}/openapi.json lists all routes.`;
    return response ?? toErrorResponse(new ORPCError("NOT_FOUND", { message }));
  }

  return {
    handleRequest: async (request) => addResponseHeaders(await routeRequest(request)),
    createClient(headers) {
      let viewerPromise: Promise<Viewer | null> | undefined;
      const findViewer = (): Promise<Viewer | null> => (viewerPromise ??= authenticateRequest(headers));
      return createRouterClient(router, {
        context: () => ({ ...createRequestContext(headers), findViewer }),
      });
    },
    // `contract` is passed to a client component, so it cannot contain a function, such as the `spec` of a route.
    contract: JSON.parse(JSON.stringify(minifyContractRouter(router))),
    endStreams: changeFeed.close,
  };
}

/**
 * Whether `headers` declare a form body, as `curl -d` does by default. A JSON body would be parsed as one field name.
 */
function isFormRequest(headers: Headers): boolean {
  return (
    headers.get("content-type") === "application/x-www-form-urlencoded" &&
    headers.get("content-length") !== "0"
  );
}

function toErrorResponse(error: ApiError): Response {
  return Response.json(toErrorBody(error), { status: error.status });
}

async function addResponseHeaders(response: Response): Promise<Response> {
  const { status, headers } = response;
  // Compression and nginx's response buffering would each delay server-sent events.
  headers.set("cache-control", "no-store, no-transform");
  headers.set("x-accel-buffering", "no");
  // Otherwise the idle keep-alive connection delays a shutdown after the stream ends.
  if (headers.get("content-type") === "text/event-stream") headers.set("connection", "close");
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (status === 429)
    headers.set("retry-after", String((await response.clone().json()).data?.retryAfter ?? 60));
  return response;
}
