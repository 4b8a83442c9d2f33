import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { PromptCache } from "./cache.ts";
import { generateId } from "./completion.ts";
import { handleMessagesRequest, type RecordedCall } from "./handle-request.ts";
import { type FakeProvider, PROTOCOL_BY_PROVIDER } from "./providers/index.ts";
import { RequestRejectedError } from "./rejection.ts";
import type { ModelScript } from "./reply.ts";
import type { MessagesRequest } from "./request.ts";
import { ThinkingSigner } from "./thinking.ts";

export { createDirectoryScript } from "./directory-script.ts";
export type { RecordedCall } from "./handle-request.ts";
export type { ModelScript, ScriptControls, ScriptedReply } from "./reply.ts";
export type { MessagesRequest } from "./request.ts";

export type ModelOptions = {
  script: ModelScript;
  provider?: FakeProvider;
  firstTokenMs?: number;
  tokensPerSecond?: number;
  port?: number;
};

export type FakeModel = {
  url: string;
  apiKey: string;
  /** Returns the environment variables for this provider. `apiKey` defaults to the valid key. */
  buildEnv(apiKey?: string): Record<string, string>;
  /** The headers of every request. */
  requestHeaders: IncomingHttpHeaders[];
  script: ModelScript;
  calls: RecordedCall[];
  /** Whether to reject output schemas as too large. The real grammar size limit is undocumented. */
  rejectsOutputSchemas: boolean;
  rejectedSchemaRequests: MessagesRequest[];
  /** Requests that the real service would reject, and script errors. */
  violations: string[];
  close: () => Promise<void>;
};

/**
 * Starts a fake `provider` on loopback that returns the replies of `script`, and rejects the requests that the real API
 * rejects.
 */
export async function startModel({
  script,
  provider = "anthropic",
  firstTokenMs = 0,
  tokensPerSecond,
  port = 0,
}: ModelOptions): Promise<FakeModel> {
  const protocol = PROTOCOL_BY_PROVIDER[provider];
  const { schemaRejectionMessage } = protocol;
  const cache = new PromptCache();
  const signer = new ThinkingSigner();

  const server = createServer(async (incomingRequest, response) => {
    model.requestHeaders.push(incomingRequest.headers);
    if (await protocol.serveOtherRoute?.(incomingRequest, response, model.apiKey)) return;
    const responder = new protocol.Responder(response, tokensPerSecond);
    try {
      const request = protocol.parseRequest(incomingRequest, await buffer(incomingRequest), model.apiKey);
      await handleMessagesRequest(request, responder, {
        ...model,
        cache,
        signer,
        firstTokenMs,
        schemaRejectionMessage,
      });
    } catch (error) {
      if (responder.signal.aborted || incomingRequest.errored) return;
      // Script errors use 403, because the client retries a 400 without its output schema.
      const { status, type, message } =
        error instanceof RequestRejectedError
          ? error
          : new RequestRejectedError(`Script error: ${error}`, 403);
      model.violations.push(message);
      responder.sendError({ status, type, message });
    }
  });
  // The client closes idle connections; if the server did too, the two could race on a busy machine.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");

  const model: FakeModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey: generateId("model_api_key"),
    buildEnv: (apiKey = model.apiKey) => protocol.buildEnv(model.url, apiKey),
    requestHeaders: [],
    script,
    calls: [],
    rejectsOutputSchemas: schemaRejectionMessage !== undefined,
    rejectedSchemaRequests: [],
    violations: [],
    close: async () => {
      const closePromise = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closePromise;
    },
  };
  return model;
}

/** Returns the input cost of `calls`, in tokens at the full input price. */
export function computeBilledInputTokens(calls: Pick<RecordedCall, "usage">[]): number {
  return calls.reduce(
    (sum, { usage }) => sum + usage.input + 1.25 * usage.cacheWrite + 0.1 * usage.cacheRead,
    0,
  );
}
