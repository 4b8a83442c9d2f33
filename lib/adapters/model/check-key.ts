import type { ModelConfig } from "./config.ts";
import { type ModelCall, ModelError, type ModelSetting } from "./model.ts";
import { createProviderClient } from "./provider-client.ts";

const KEY_CHECK_TIMEOUT_MS = 15_000;

/** `paid_call_required`: the provider has no models route, and `allowsPaidCall` is false. */
export type KeyFailure = { code: "unusable" | "paid_call_required"; message: string; setting?: ModelSetting };

/** Returns null if the credential may use `model`. Uses the free models route if it exists, or else a 1-token call. */
export async function findKeyFailure(
  config: ModelConfig,
  model: string,
  { allowsPaidCall = true } = {},
): Promise<KeyFailure | null> {
  const client = createProviderClient(config, KEY_CHECK_TIMEOUT_MS);
  try {
    if (await client.retrieveModel(model)) return null;
    if (!allowsPaidCall)
      return {
        code: "paid_call_required",
        message: `The key for ${model} cannot be verified without a billed call.`,
      };
    await client.callModel(buildProbeCall(model, new AbortController().signal));
    return null;
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return { code: "unusable", message: error.message, setting: error.setting };
  }
}

/** Builds the cheapest call that tests whether `model` responds. */
export function buildProbeCall(model: string, signal: AbortSignal): ModelCall {
  return {
    id: { part: 0, role: "probe", task: "", attempt: 1, turn: 1 },
    request: { model, max_tokens: 1, messages: [{ role: "user", content: "Hi" }] },
    signal,
  };
}
