import { RequestRejectedError } from "./rejection.ts";

export type ModelCapabilities = {
  contextWindowTokens: number;
  maxOutputTokens: number;
  minCachedPrefixTokens: number;
  /** Whether the model always uses thinking and supports `effort`, but rejects prefill and forced tool use. */
  isAdaptive: boolean;
};

const CURRENT_CAPABILITIES = {
  contextWindowTokens: 1_000_000,
  maxOutputTokens: 128_000,
  minCachedPrefixTokens: 512,
  isAdaptive: true,
};
const HAIKU_4_5_CAPABILITIES = {
  contextWindowTokens: 200_000,
  maxOutputTokens: 64_000,
  minCachedPrefixTokens: 4_096,
  isAdaptive: false,
};

const CLAUDE_CAPABILITIES_BY_MODEL = new Map<string, ModelCapabilities>([
  ["claude-opus-5-6", CURRENT_CAPABILITIES],
  ["claude-opus-5-5", CURRENT_CAPABILITIES],
  ["claude-sonnet-5-6", CURRENT_CAPABILITIES],
  ["claude-sonnet-5-5", CURRENT_CAPABILITIES],
  ["claude-sonnet-5", { ...CURRENT_CAPABILITIES, minCachedPrefixTokens: 1_024 }],
  ["claude-fable-5-2", CURRENT_CAPABILITIES],
  ["claude-haiku-5-5", CURRENT_CAPABILITIES],
  ["claude-haiku-4-5", HAIKU_4_5_CAPABILITIES],
  ["claude-haiku-4-5-20251001", HAIKU_4_5_CAPABILITIES],
]);

/** A local model has no cache, and its server reads `max_tokens` instead of `max_completion_tokens`. */
const OPENAI_CAPABILITIES_BY_MODEL = new Map([
  ["gpt-6-sol", { ...CURRENT_CAPABILITIES, minCachedPrefixTokens: 1_024, isAdaptive: false, isLocal: false }],
  [
    "local-coder",
    { ...CURRENT_CAPABILITIES, contextWindowTokens: 128_000, isAdaptive: false, isLocal: true },
  ],
]);

export function findOpenAiCapabilities(
  model: string,
): (ModelCapabilities & { isLocal: boolean }) | undefined {
  return OPENAI_CAPABILITIES_BY_MODEL.get(model);
}

export function getModelCapabilities(model: string): ModelCapabilities {
  const capabilities = CLAUDE_CAPABILITIES_BY_MODEL.get(model) ?? OPENAI_CAPABILITIES_BY_MODEL.get(model);
  if (!capabilities) throw new RequestRejectedError(`model: ${model}`, 404, "not_found_error");
  return capabilities;
}
