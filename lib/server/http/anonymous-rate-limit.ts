import type { IncomingMessage, RequestListener } from "node:http";
import { ORPCError } from "@orpc/client";
import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import { isPublicAddress } from "#/lib/adapters/outgoing-webhooks/guard.ts";
import { resolveOrigin } from "#/lib/domain/access/origin.ts";
import { toErrorBody } from "#/lib/server/api/error-body.ts";
import { createRateLimiter } from "#/lib/server/api/rate-limit.ts";
import { authenticateCredential, readCredential } from "#/lib/server/auth/authenticate.ts";
import { hashSecret } from "#/lib/server/auth/secret.ts";
import { findSetupKey } from "#/lib/server/auth/setup-link.ts";
import type { Runtime } from "#/lib/server/runtime.ts";

/** The limit per client address. A first sign-in takes a few dozen requests, including scripts and fonts. */
export const ANONYMOUS_REQUESTS_PER_MINUTE = 1200;

type RateLimitDependencies = Pick<Runtime, "db" | "getPublicUrl">;

/**
 * Rate-limits requests without a valid session, token or setup link. Authenticated requests are exempt, so an
 * anonymous client cannot lock out users who share its address.
 */
export function limitAnonymousRequests(
  dependencies: RateLimitDependencies,
  listener: RequestListener,
): RequestListener {
  const getRetryAfterSeconds = createRateLimiter(ANONYMOUS_REQUESTS_PER_MINUTE);
  const isAuthenticated = createCredentialChecker(dependencies);
  return async (request, response) => {
    const address = getClientAddress(request);
    // A load balancer treats a rejected health check as a server failure.
    const isExempt = request.url === "/api/health" || (await isAuthenticated(request).catch(() => false));
    const retryAfterSeconds = isExempt ? 0 : getRetryAfterSeconds(address, Date.now());
    if (retryAfterSeconds === 0) return listener(request, response);
    const message = `This address has made ${ANONYMOUS_REQUESTS_PER_MINUTE} requests in a minute with no valid session or token. Wait ${retryAfterSeconds} s.`;
    const error = new ORPCError("TOO_MANY_REQUESTS", { message, data: { retryAfter: retryAfterSeconds } });
    response
      .writeHead(error.status, {
        "content-type": "application/json",
        "retry-after": String(retryAfterSeconds),
      })
      .end(JSON.stringify(toErrorBody(error)));
  };
}

/** The result only exempts a request from the rate limit, so it can be cached longer than permissions. */
function createCredentialChecker({
  db,
  getPublicUrl,
}: RateLimitDependencies): (request: IncomingMessage) => Promise<boolean> {
  const validCredentials = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });
  return async (request) => {
    const headers = new Headers(request.headers as Record<string, string>);
    const credential = readCredential(headers, resolveOrigin(headers, getPublicUrl()));
    if (credential) {
      const key = hashSecret(credential.secret);
      if (validCredentials.has(key)) return true;
      if (await authenticateCredential(db, credential)) {
        validCredentials.set(key, true);
        return true;
      }
    }
    return (await findSetupKey(db, headers)) !== null;
  };
}

/** Trusts X-Forwarded-For only from a peer on a private network, and only its last entry. */
export function getClientAddress({ socket, headers }: Pick<IncomingMessage, "socket" | "headers">): string {
  const peerAddress = socket.remoteAddress ?? "";
  const forwardedAddress = String(headers["x-forwarded-for"]).split(",").at(-1)?.trim() ?? "";
  const address =
    !isPublicAddress(peerAddress) && ipaddr.isValid(forwardedAddress) ? forwardedAddress : peerAddress;
  if (!ipaddr.isValid(address)) return address;
  // One IPv6 subscriber controls a whole /64 prefix.
  return ipaddr.process(address).toByteArray().slice(0, 8).join(".");
}
