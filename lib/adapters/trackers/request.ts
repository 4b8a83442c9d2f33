import type { TicketReference, TicketResult } from "#/lib/domain/tickets/ticket.ts";

export type TrackerFailure = "unavailable" | "rate_limited" | "credentials_rejected";

/** `message` never contains a credential or the text of a response. */
export class TrackerError extends Error {
  readonly reason: TrackerFailure;
  /** The earliest retry time, in epoch milliseconds. */
  readonly retryAt: number | null;

  constructor(reason: TrackerFailure, message: string, retryAt: number | null = null) {
    super(message);
    this.reason = reason;
    this.retryAt = retryAt;
  }
}

export type TrackerClient = {
  /** Returns one result for each of `references`, in order. */
  readTickets(references: TicketReference[], signal: AbortSignal): Promise<TicketResult[]>;
  checkCredentials(signal: AbortSignal): Promise<void>;
};

/** `body` is undefined if the response is not JSON. */
export type TrackerResponse = { status: number; headers: Headers; body: unknown };

const MAX_RESPONSE_BYTES = 5_000_000;

/** Follows no redirect, because `init` contains a credential. */
export async function requestJson(url: string, init: RequestInit): Promise<TrackerResponse> {
  const response = await fetch(url, { ...init, redirect: "manual" });
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of response.body ?? []) {
    byteCount += chunk.length;
    if (byteCount > MAX_RESPONSE_BYTES)
      throw new TrackerError("unavailable", `The response exceeds ${MAX_RESPONSE_BYTES} bytes.`);
    chunks.push(chunk);
  }
  const body = await new Response(Buffer.concat(chunks)).json().catch(() => undefined);
  return { status: response.status, headers: response.headers, body };
}

/** Classifies an unexpected response by its status and its `retry-after` header. */
export function toTrackerError({ status, headers }: TrackerResponse): TrackerError {
  const retryAfterSeconds = Number(headers.get("retry-after"));
  const retryAt = retryAfterSeconds > 0 ? Date.now() + retryAfterSeconds * 1000 : null;
  if (status === 429) return createRateLimitError(retryAt);
  if (status === 401 || status === 403) return createCredentialError();
  const message =
    status >= 300 && status < 400
      ? `The URL redirects (HTTP ${status}), and redirects are not followed.`
      : `The response (HTTP ${status}) is not the expected API response.`;
  return new TrackerError("unavailable", message, retryAt);
}

export function createRateLimitError(retryAt: number | null): TrackerError {
  return new TrackerError("rate_limited", "The rate limit is exceeded.", retryAt);
}

export function createCredentialError(): TrackerError {
  return new TrackerError("credentials_rejected", "The credentials were rejected.");
}
