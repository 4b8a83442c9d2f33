import type { IncomingMessage, ServerResponse } from "node:http";
import type { Runtime } from "#/lib/server/runtime.ts";

export function isWebhook({ method, url = "" }: IncomingMessage): boolean {
  return method === "POST" && url.split("?")[0] === "/api/github/webhook";
}

/** Handles webhooks without Next, whose routing costs more than verifying and storing a delivery. */
export async function handleWebhookRequest(
  { receiveWebhook, log }: Pick<Runtime, "receiveWebhook" | "log">,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const getHeader = (name: string): string | null => request.headers[name]?.toString() ?? null;
    const webhookResponse = await receiveWebhook({ headers: { get: getHeader }, body: request });
    const text = await webhookResponse.text();
    const headers = { ...Object.fromEntries(webhookResponse.headers), "x-content-type-options": "nosniff" };
    response.writeHead(webhookResponse.status, headers).end(text);
  } catch (err) {
    log.error({ err }, "Could not ingest a webhook");
    response.writeHead(500).end();
  }
}
