import { tryServeModelInfo } from "#/test/fakes/model/model-info.ts";
import { RequestRejectedError } from "#/test/fakes/model/rejection.ts";
import {
  checkHeaders,
  checkVersion,
  matchRoute,
  parseJson,
  parseMessagesBody,
} from "#/test/fakes/model/request.ts";
import { Responder } from "#/test/fakes/model/responder.ts";
import type { ProviderProtocol } from "./protocol.ts";

export const ANTHROPIC_PROTOCOL: ProviderProtocol = {
  parseRequest(incomingRequest, body, apiKey) {
    matchRoute(incomingRequest, /^\/v1\/messages$/);
    checkHeaders(incomingRequest, apiKey);
    return parseMessagesBody(parseJson(body));
  },
  Responder,
  serveOtherRoute: tryServeModelInfo,
  buildEnv: (url, apiKey) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: apiKey }),
};

/** Foundry accepts an API key only in `x-api-key`; bearer tokens are Entra tokens. It has no models route. */
export const FOUNDRY_PROTOCOL: ProviderProtocol = {
  parseRequest(incomingRequest, body, apiKey) {
    matchRoute(incomingRequest, /^\/anthropic\/v1\/messages$/);
    const {
      authorization,
      "x-api-key": requestApiKey,
      "anthropic-version": version,
    } = incomingRequest.headers;
    if (requestApiKey !== apiKey || authorization)
      throw new RequestRejectedError(
        "Access denied due to invalid subscription key.",
        401,
        "authentication_error",
      );
    checkVersion(version);
    return parseMessagesBody(parseJson(body));
  },
  Responder,
  buildEnv: (url, apiKey) => ({
    TRIBUNAL_MODEL_PROVIDER: "foundry",
    ANTHROPIC_FOUNDRY_BASE_URL: `${url}/anthropic`,
    ANTHROPIC_FOUNDRY_API_KEY: apiKey,
  }),
};
