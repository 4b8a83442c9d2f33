import type { ModelCall, ModelResponse } from "./model.ts";

/** An SDK's error in a form that does not depend on the provider. `detail` can contain a credential. */
export type ProviderFailure = {
  /** `response` is an HTTP error, or an error event with an equivalent status. `stream` is any other interruption. */
  source: "response" | "stream" | "timeout" | "connection" | "missing_credential";
  status?: number;
  /** The provider's error code, or else its error type. */
  code?: string | null;
  headers?: Headers;
  detail: string;
};

/** One provider's SDK client. Its methods reject with the SDK's errors, or with a `ModelError`. */
export type ProviderConnection = {
  streamResponse(call: ModelCall): Promise<ModelResponse>;
  /** A free request that needs the credential. Null if the provider has no such route. */
  retrieveModel: ((model: string) => Promise<unknown>) | null;
  toFailure(error: unknown): ProviderFailure;
};

/** Options of every SDK client. `timeout` is in milliseconds. The caller retries, and meters each attempt. */
export type ClientOptions = { fetch: typeof fetch; timeout: number; maxRetries: 0; logLevel: "off" };

/** Returns the message of the innermost cause, which for a network error names the address and the error code. */
export function getRootCauseMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? getRootCauseMessage(error.cause) : error.message;
}

/**
 * Each SDK merges a `*_CUSTOM_HEADERS` variable into its default headers, and no option prevents that. The variable can
 * contain another provider's credential, so this function replaces the merged headers. `_options` is internal to the
 * SDK, so a test covers it.
 */
export function replaceDefaultHeaders(client: object, headers: Record<string, string | null>): void {
  Object.assign(Reflect.get(client, "_options"), { defaultHeaders: headers });
}
