import { parseRetryAfterMs } from "#/lib/concurrency/backoff.ts";

/** A permanent 4xx response: a retry returns the same result. */
export class GitHubClientError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** HTTP 401: the token has expired, or the credentials are invalid. */
export class GitHubUnauthorizedError extends Error {}

/** With `scope` "token", no request may use that token before `retryAt`. With "write", only the write has to wait. */
export class GitHubRateLimitError extends Error {
  readonly retryAt: Date;
  readonly scope: "token" | "write";

  constructor(retryAt: Date, scope: "token" | "write" = "write") {
    super(`GitHub's rate limit is exceeded until ${retryAt.toISOString()}`);
    this.retryAt = retryAt;
    this.scope = scope;
  }
}

/** HTTP 422 "was submitted too quickly". A review with many inline comments can trigger it on every attempt. */
export class GitHubWriteThrottledError extends GitHubRateLimitError {
  override message =
    `GitHub returned HTTP 422: the write was submitted too quickly. It is retried at ${this.retryAt.toISOString()}.`;
}

/** GitHub was unreachable, or returned a transient error. */
export class GitHubUnavailableError extends Error {}

/** HTTP 502 or 504, which GitHub also returns when a GraphQL query times out. */
export class GitHubGatewayError extends GitHubUnavailableError {}

/** A GraphQL error whose `type` is missing or has no HTTP equivalent. It may be transient or permanent. */
export class GitHubGraphqlError extends Error {}

export type GraphqlError = { type?: string; message: string; path?: (string | number)[] };

type ResponseHeaders = Record<string, string | number | undefined>;
type ErrorBody = { message?: string; errors?: (string | { message?: string })[] };
type FailedRequest = {
  message: string;
  status?: number;
  response?: { headers?: ResponseHeaders; data?: ErrorBody };
};

const DEFAULT_WAIT_MS = 60_000;

/**
 * If the local clock is ahead of GitHub's, the reset time is in the past, and an immediate retry would be a busy loop.
 */
const MIN_WAIT_MS = 1_000;

const HTTP_STATUS_BY_GRAPHQL_TYPE: Record<string, number> = {
  NOT_FOUND: 404,
  FORBIDDEN: 403,
  INSUFFICIENT_SCOPES: 403,
  STALE_DATA: 409,
  UNPROCESSABLE: 422,
  RATE_LIMIT: 429,
  RATE_LIMITED: 429,
};

/**
 * Maps the Octokit `error` to an error class. After any error other than a client error or a rate limit, the request
 * may have taken effect. Three cases have no status or header of their own. Their messages are matched by prefix and
 * only under their status, because a message can contain user input such as the name of a check.
 */
export function classifyGitHubError(error: unknown): Error {
  const { message, status = 0, response } = error as FailedRequest;
  const { headers = {}, data } = response ?? {};
  const hasMessage = (prefix: string): boolean =>
    listMessages(data).some((errorMessage) => errorMessage.startsWith(prefix));

  const hasLimitHeader = isQuotaExhausted(headers) || headers["retry-after"] !== undefined;
  if (
    status === 429 ||
    (status === 403 && (hasLimitHeader || hasMessage("You have exceeded a secondary rate limit")))
  )
    return new GitHubRateLimitError(getRetryTime(headers), "token");
  if (status === 422 && hasMessage("was submitted too quickly"))
    return new GitHubWriteThrottledError(getRetryTime(headers));

  const reason = message.replace(/ - https?:\/\/\S+$/, "");
  if (status === 401) return new GitHubUnauthorizedError(`GitHub returned HTTP 401: ${reason}`);
  const isTransient = status === 408 || (status === 405 && hasMessage("Base branch was modified"));
  if (status >= 400 && status < 500 && !isTransient) return new GitHubClientError(status, reason);
  const description = `GitHub ${response ? `returned HTTP ${status}` : "is unreachable"}: ${reason}`;
  return status === 502 || status === 504
    ? new GitHubGatewayError(description)
    : new GitHubUnavailableError(description);
}

/** Classifies an entry of `errors` in a GraphQL response, whose HTTP status is 200. */
export function classifyGraphqlError({ type = "", message }: GraphqlError, headers: ResponseHeaders): Error {
  const status = HTTP_STATUS_BY_GRAPHQL_TYPE[type];
  return status
    ? classifyGitHubError({ message, status, response: { headers, data: { message } } })
    : new GitHubGraphqlError(message);
}

function listMessages(body: ErrorBody | undefined): string[] {
  const errors = Array.isArray(body?.errors) ? body.errors : [];
  return [body, ...errors].map((entry) => String(typeof entry === "string" ? entry : (entry?.message ?? "")));
}

function isQuotaExhausted(headers: ResponseHeaders): boolean {
  return String(headers["x-ratelimit-remaining"]) === "0";
}

function getRetryTime(headers: ResponseHeaders): Date {
  const { "retry-after": retryAfter, "x-ratelimit-reset": resetEpochSeconds } = headers;
  const untilResetMs = isQuotaExhausted(headers) ? Number(resetEpochSeconds) * 1000 - Date.now() : Number.NaN;
  const waitMs = [parseRetryAfterMs(retryAfter), untilResetMs].find(Number.isFinite) ?? DEFAULT_WAIT_MS;
  return new Date(Date.now() + Math.max(waitMs, MIN_WAIT_MS));
}
