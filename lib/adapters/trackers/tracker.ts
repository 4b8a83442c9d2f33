import type { TicketReference, TicketResult, TrackerName } from "#/lib/domain/tickets/ticket.ts";
import type { TrackerConfigs } from "./config.ts";
import { createJiraClient } from "./jira.ts";
import { createLinearClient } from "./linear.ts";
import { type TrackerClient, TrackerError } from "./request.ts";

/** A ticket tracker behind a circuit breaker. Its methods return failures instead of rejecting. */
export type TicketTracker = {
  /** Returns one result for each of `references`, in order. */
  readTickets(references: TicketReference[]): Promise<TicketResult[]>;
  /** Returns the error message, or null if the credentials work. A success closes the circuit breaker. */
  testConnection(): Promise<string | null>;
};

export type TrackersByName = Partial<Record<TrackerName, TicketTracker>>;

type TrackerOptions = { timeoutMs?: number; onOutage?(name: TrackerName, error: TrackerError): void };

/** The total timeout for the ticket requests of one review. */
export const TICKET_TIMEOUT_MS = 3_000;

const OUTAGE_DURATION_MS = { default: 5 * 60_000, max: 60 * 60_000 };

export function createTrackers(
  { linear, jira }: TrackerConfigs,
  options: TrackerOptions = {},
): TrackersByName {
  return {
    linear: linear && withCircuitBreaker("linear", createLinearClient(linear), options),
    jira: jira && withCircuitBreaker("jira", createJiraClient(jira), options),
  };
}

/** After a failure, `client` gets no request until the tracker's retry time, or for `OUTAGE_DURATION_MS.default`. */
function withCircuitBreaker(
  name: TrackerName,
  client: TrackerClient,
  { timeoutMs = TICKET_TIMEOUT_MS, onOutage }: TrackerOptions,
): TicketTracker {
  let outage: { reason: TrackerError["reason"]; endsAt: number } | null = null;

  function normalizeError(error: unknown): TrackerError {
    if (error instanceof TrackerError) return error;
    const { name: errorName, cause } = error as Error & { cause?: { code?: string } };
    const message =
      errorName === "TimeoutError"
        ? `The request timed out after ${timeoutMs} ms.`
        : `The connection failed (${cause?.code ?? errorName}).`;
    return new TrackerError("unavailable", message);
  }

  return {
    async readTickets(references) {
      if (references.length === 0) return [];
      if (outage && Date.now() < outage.endsAt) return Array(references.length).fill(outage.reason);
      try {
        return await client.readTickets(references, AbortSignal.timeout(timeoutMs));
      } catch (cause) {
        const error = normalizeError(cause);
        const endsAt = Math.min(
          error.retryAt ?? Date.now() + OUTAGE_DURATION_MS.default,
          Date.now() + OUTAGE_DURATION_MS.max,
        );
        outage = { reason: error.reason, endsAt };
        onOutage?.(name, error);
        return references.map(() => error.reason);
      }
    },
    async testConnection() {
      try {
        await client.checkCredentials(AbortSignal.timeout(timeoutMs));
        outage = null;
        return null;
      } catch (error) {
        return normalizeError(error).message;
      }
    },
  };
}
