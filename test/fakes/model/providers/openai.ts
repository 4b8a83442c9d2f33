import type { IncomingMessage } from "node:http";
import { findOpenAiCapabilities } from "#/test/fakes/model/models.ts";
import { RequestRejectedError } from "#/test/fakes/model/rejection.ts";
import { matchRoute, parseJson } from "#/test/fakes/model/request.ts";
import { parseChatBody } from "./chat-request.ts";
import { ChatResponder } from "./chat-responder.ts";
import { type ProviderProtocol, sendJson } from "./protocol.ts";

const INVALID_KEY_ERROR = {
  message: "Incorrect API key provided.",
  type: "invalid_request_error",
  code: "invalid_api_key",
};

/** Returns whether the Authorization header matches `apiKey`. If `apiKey` is empty, the header must be absent. */
function hasValidKey({ headers }: IncomingMessage, apiKey: string): boolean {
  return headers.authorization === (apiKey ? `Bearer ${apiKey}` : undefined);
}

export const OPENAI_PROTOCOL: ProviderProtocol = {
  parseRequest(incomingRequest, body, apiKey) {
    matchRoute(incomingRequest, /^\/v1\/chat\/completions$/);
    if (!hasValidKey(incomingRequest, apiKey))
      throw new RequestRejectedError(INVALID_KEY_ERROR.message, 401, INVALID_KEY_ERROR.code);
    return parseChatBody(parseJson(body));
  },
  Responder: ChatResponder,
  serveOtherRoute(incomingRequest, response, apiKey) {
    const [, id] =
      /^GET \/v1\/models\/([^/?]+)$/.exec(`${incomingRequest.method} ${incomingRequest.url}`) ?? [];
    if (!id) return false;
    if (!hasValidKey(incomingRequest, apiKey)) return sendJson(response, 401, { error: INVALID_KEY_ERROR });
    return findOpenAiCapabilities(id)
      ? sendJson(response, 200, { id, object: "model", created: 0, owned_by: "system" })
      : sendJson(response, 404, {
          error: { message: `The model ${id} does not exist.`, code: "model_not_found" },
        });
  },
  buildEnv: (url, apiKey) => ({
    TRIBUNAL_MODEL_PROVIDER: "openai",
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: apiKey,
  }),
};
