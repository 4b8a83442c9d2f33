import { createHmac, randomUUID } from "node:crypto";

/** Returns the fetch options for a delivery of `body` signed with `secret`. Null `headers` are omitted. */
export function buildSignedRequest(
  secret: string,
  body: string,
  headers: Record<string, string | null> = {},
) {
  const allHeaders = {
    "x-github-delivery": randomUUID(),
    "x-github-event": "ping",
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
    ...headers,
  };
  return { method: "POST", body, headers: Object.entries(allHeaders).filter(([, value]) => value !== null) };
}
