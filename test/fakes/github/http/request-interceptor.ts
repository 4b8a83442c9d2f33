import type { HttpResponse } from "./messages.ts";

export interface LoggedRequest {
  method: string;
  /** The URL path, such as `/api/v3/app`, without the query string. */
  path: string;
  query: string;
  /** The request body. Empty for git requests. */
  body: string;
  /** The HTTP status, or 0 if no response has been sent. */
  status: number;
  kind: "rest" | "graphql" | "git" | "web";
  /** Whether the request modifies a repository. Creating a token does not. */
  isWrite: boolean;
  receivedAtMs: number;
}

export interface RequestPattern {
  method?: string;
  path?: RegExp;
  /** Matches the request body. Needed for GraphQL requests, which share one path. */
  body?: RegExp;
}

export interface InjectedFault extends HttpResponse {
  /** The HTTP status. 0 closes the connection without a response. */
  status: number;
  /** Applies the request, and then fails. */
  shouldApplyRequest?: boolean;
  /** Fails immediately, and applies the request after this delay. */
  applyDelayMs?: number;
  failureCount?: number;
}

export type RequestHook = (request: LoggedRequest) => unknown;

/** Records requests, and lets tests add hooks and inject faults. */
export class RequestInterceptor {
  readonly requests: LoggedRequest[] = [];
  readonly #hooks = new Set<RequestHook>();
  readonly #faults: { pattern: RequestPattern; fault: InjectedFault; remainingCount: number }[] = [];

  /** Registers `hook` to run before each request. Returns a function that removes the hook. */
  onRequest(hook: RequestHook): () => void {
    this.#hooks.add(hook);
    return () => void this.#hooks.delete(hook);
  }

  /**
   * Injects `fault` into the next requests that match `pattern`. Returns a function that cancels the remaining
   * failures.
   */
  failNext(pattern: RequestPattern, fault: InjectedFault): () => void {
    const scheduledFault = { pattern, fault, remainingCount: fault.failureCount ?? 1 };
    this.#faults.push(scheduledFault);
    return () => {
      scheduledFault.remainingCount = 0;
    };
  }

  async interceptRequest(
    request: LoggedRequest,
    serveRequest: () => Promise<HttpResponse>,
  ): Promise<HttpResponse> {
    this.requests.push(request);
    for (const hook of [...this.#hooks]) await hook(request);

    const scheduledFault = this.#faults.find(
      ({ pattern, remainingCount }) => remainingCount > 0 && matchesPattern(pattern, request),
    );
    if (!scheduledFault) return serveRequest();
    scheduledFault.remainingCount--;
    const {
      status,
      headers,
      body = { message: "Server Error" },
      shouldApplyRequest,
      applyDelayMs,
    } = scheduledFault.fault;
    if (shouldApplyRequest) await serveRequest();
    if (applyDelayMs) setTimeout(serveRequest, applyDelayMs);
    return { status, headers, body };
  }
}

export function matchesPattern({ method, path, body }: RequestPattern, request: LoggedRequest): boolean {
  return (
    (!method || method.toUpperCase() === request.method) &&
    (!path || request.path.search(path) >= 0) &&
    (!body || request.body.search(body) >= 0)
  );
}
