import type { IncomingMessage, ServerResponse } from "node:http";
import type { MessagesRequest } from "#/test/fakes/model/request.ts";
import type { Responder } from "#/test/fakes/model/responder.ts";

/** The provider-specific behaviour. Scripts, request rules and the prompt cache are shared. */
export type ProviderProtocol = {
  /**
   * Validates the route of `incomingRequest` and its credential against `apiKey`, and converts `body` to the Messages
   * format.
   */
  parseRequest(incomingRequest: IncomingMessage, body: Buffer, apiKey: string): MessagesRequest;
  Responder: typeof Responder;
  /** Serves non-inference routes, and returns whether `incomingRequest` matched one. */
  serveOtherRoute?(
    incomingRequest: IncomingMessage,
    response: ServerResponse,
    apiKey: string,
  ): boolean | Promise<boolean>;
  /** Returns the environment variables that configure Tribunal to use the fake at `url` with `apiKey`. */
  buildEnv(url: string, apiKey: string): Record<string, string>;
  /** The error message for an output schema, if the endpoint does not support them. */
  schemaRejectionMessage?: string;
};

export function sendJson(response: ServerResponse, status: number, body: unknown): true {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  return true;
}
