import { createHmac } from "node:crypto";
import { lookup } from "node:dns";
import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { getProxyForUrl } from "proxy-from-env";
import { parseRetryAfterMs } from "#/lib/concurrency/backoff.ts";
import { mustBePublic, NON_PUBLIC_ADDRESS_MESSAGE, type WebhookAddress } from "./address.ts";
import { buildConnectionOptions, NonPublicAddressError } from "./connection.ts";

export type WebhookMessage = { id: string; event: string; body: string };

export type PostResult =
  | { outcome: "sent" }
  | { outcome: "retry"; error: string; retryAt: Date | null }
  | { outcome: "rejected"; error: string };

const TIMEOUT_MS = 10_000;
const MAX_RETRY_AFTER_MS = 3_600_000;

export function computeWebhookSignature(body: string | Buffer, secret: string): string {
  return `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
}

export async function postWebhook(
  address: WebhookAddress,
  { id, event, body }: WebhookMessage,
  signal: AbortSignal,
): Promise<PostResult> {
  const headers = {
    "content-type": "application/json",
    "user-agent": "tribunal",
    "x-tribunal-event": event,
    "x-tribunal-delivery": id,
    ...(address.secret && { "x-tribunal-signature-256": computeWebhookSignature(body, address.secret) }),
  };
  const timeoutSignal = AbortSignal.timeout(TIMEOUT_MS);
  let response: IncomingMessage;
  try {
    response = await sendRequest(address, headers, body, AbortSignal.any([signal, timeoutSignal]));
  } catch (error) {
    if (error instanceof NonPublicAddressError)
      return { outcome: "rejected", error: `The channel's URL ${NON_PUBLIC_ADDRESS_MESSAGE}` };
    // The error's own message can quote the URL.
    const { name, code } = error as NodeJS.ErrnoException;
    const reason = timeoutSignal.aborted
      ? `The request timed out after ${TIMEOUT_MS} ms`
      : `The receiver is unreachable (${code ?? name})`;
    return { outcome: "retry", error: reason, retryAt: null };
  }
  response.destroy();
  const { statusCode: status = 0 } = response;
  if (status >= 200 && status < 300) return { outcome: "sent" };

  const error = `The receiver returned HTTP ${status}`;
  if (status < 500 && status !== 408 && status !== 429) return { outcome: "rejected", error };
  const delayMs = Math.min(parseRetryAfterMs(response.headers["retry-after"]) ?? 0, MAX_RETRY_AFTER_MS);
  return { outcome: "retry", error, retryAt: delayMs > 0 ? new Date(Date.now() + delayMs) : null };
}

/** Redirects are not followed, because they would let the receiver choose another host. */
async function sendRequest(
  address: WebhookAddress,
  headers: OutgoingHttpHeaders,
  body: string,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const url = new URL(address.url);
  const proxyUrl = getProxyForUrl(address.url);
  const options = await buildConnectionOptions({
    url,
    requiresPublicAddress: mustBePublic(address),
    proxyUrl,
    lookup,
  });
  return new Promise((resolve, reject) => {
    (url.protocol === "https:" ? https : http)
      .request(
        url,
        { ...options, method: "POST", headers: { ...headers, ...options.headers }, signal },
        resolve,
      )
      .on("error", reject)
      .end(body);
  });
}
