import { hash } from "node:crypto";
import { type ModelCall, ModelError } from "./model.ts";

export function hashModelCall({ id, request }: Pick<ModelCall, "id" | "request">): string {
  return hash("sha256", JSON.stringify([id, request]));
}

/**
 * Returns the stored response to `call`, or null. An overload error has no stored response, so it is thrown again if
 * the role has already restarted on `fallback_model`. Otherwise that role and every later stage would be billed twice.
 */
export async function findStoredResponse<StoredResponse>(
  call: ModelCall,
  findByDigest: (digest: string) => StoredResponse | null | Promise<StoredResponse | null>,
): Promise<StoredResponse | null> {
  const storedResponse = await findByDigest(hashModelCall(call));
  if (storedResponse === null && call.fallbackCall && (await findByDigest(hashModelCall(call.fallbackCall))))
    throw new ModelError("fatal", `${call.request.model} was overloaded in an earlier run.`, {
      code: "overload",
    });
  return storedResponse;
}
