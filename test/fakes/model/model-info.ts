import type { IncomingMessage, ServerResponse } from "node:http";
import { getModelCapabilities } from "./models.ts";
import { sendJson } from "./providers/protocol.ts";
import { RequestRejectedError } from "./rejection.ts";
import { checkHeaders } from "./request.ts";

/**
 * Serves `GET /v1/models/{id}`, and returns whether `incomingRequest` matched. A key other than `apiKey` gets a 401,
 * but is not recorded as a violation.
 */
export function tryServeModelInfo(
  incomingRequest: IncomingMessage,
  response: ServerResponse,
  apiKey: string,
): boolean {
  const [, id] =
    /^GET \/v1\/models\/([^/?]+)$/.exec(`${incomingRequest.method} ${incomingRequest.url}`) ?? [];
  if (!id) return false;
  try {
    checkHeaders(incomingRequest, apiKey);
    const { contextWindowTokens, maxOutputTokens } = getModelCapabilities(id);
    const tokenLimits = { max_input_tokens: contextWindowTokens, max_tokens: maxOutputTokens };
    sendJson(response, 200, { type: "model", id, display_name: id, lifecycle: "active", ...tokenLimits });
  } catch (error) {
    if (!(error instanceof RequestRejectedError)) throw error;
    sendJson(response, error.status, { type: "error", error: { type: error.type, message: error.message } });
  }
  return true;
}
