import type { APIError } from "@anthropic-ai/sdk";
import { getRootCauseMessage, type ProviderFailure } from "#/lib/adapters/model/connection.ts";

/** The HTTP status that corresponds to the type of an error event. The camel-case types are Bedrock's. */
const STATUSES_BY_EVENT_TYPE = new Map([
  ["rate_limit_error", 429],
  ["overloaded_error", 529],
  ["throttlingException", 429],
  ["serviceUnavailableException", 503],
  ["validationException", 400],
]);

/** Google's token endpoints reject a revoked or unknown credential with these statuses. */
const TOKEN_REJECTION_STATUSES = [400, 401, 403];

/** Errors are identified by name, because the cloud SDKs load their own copy of the error classes. */
export function toMessagesFailure(error: unknown): ProviderFailure {
  const { name, cause, headers, type, errorCode, apiMessage, ...fields }: Partial<APIError> = Object(error);
  const rootMessage = getRootCauseMessage(error);
  if (name === "APIConnectionTimeoutError") return { source: "timeout", detail: rootMessage };
  if (name === "APIConnectionError") return toConnectionFailure(Object(cause), rootMessage);

  const detail = apiMessage ? `${fields.status ?? type}: ${apiMessage}` : rootMessage;
  const status = fields.status ?? STATUSES_BY_EVENT_TYPE.get(type ?? "");
  if (!status) return { source: "stream", detail };
  const code = errorCode ?? headers?.get("x-amzn-errortype")?.split(":")[0] ?? type;
  return { source: "response", status, code, headers, detail };
}

/** The cloud SDKs report a failure to get a token as a connection error. */
function toConnectionFailure(cause: { name?: string; status?: number }, detail: string): ProviderFailure {
  if (cause.name === "CredentialsProviderError") return { source: "missing_credential", detail };
  if (TOKEN_REJECTION_STATUSES.includes(cause.status ?? 0))
    return { source: "response", status: 401, detail };
  return { source: "connection", detail };
}
