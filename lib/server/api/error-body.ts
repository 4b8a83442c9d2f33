import { isORPCErrorJson, ORPCError } from "@orpc/client";
import type { ApiError } from "./errors.ts";

// oRPC adds `defined` to errors. The response omits it, and `parseErrorBody` restores it for oRPC's client.

export function toErrorBody({ code, status, message, data }: ApiError): object {
  return { code, status, message, data };
}

/** Returns null if `body` is not an API error, such as a proxy's error page. */
export function parseErrorBody(body: unknown): ApiError | null {
  const json = { ...(body as object), defined: false };
  return isORPCErrorJson(json) ? new ORPCError(json.code, json) : null;
}
