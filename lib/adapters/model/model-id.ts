import type { ModelConfig } from "./config.ts";

/** Bedrock and Vertex serve these models only under a dated id. */
const RELEASE_DATES_BY_MODEL = new Map([["claude-haiku-4-5", "20251001"]]);

/** A Bedrock inference profile keeps requests within the geography that its prefix names. */
const INFERENCE_PROFILE_PREFIXES: [regionPrefix: string, profilePrefix: string][] = [
  ["us-gov-", "us-gov."],
  ["us-", "us."],
  ["eu-", "eu."],
  ["ap-", "apac."],
];

/**
 * Converts a provider's or a gateway's id of a Claude model to Anthropic's undated id, for prices and capabilities.
 * Any other id is returned unchanged. That includes a gateway's list of models, whose last entry must not set its price.
 */
export function normalizeModelId(model: string): string {
  const claudeId = /^(?:[\w:@~-]+[./])*(claude-[\w.:@-]+)$/.exec(model)?.[1];
  if (!claudeId) return model;
  return claudeId
    .replace(/-v\d+(:\d+)?$/, "")
    .replace(/[-@]\d{8}$/, "")
    .replaceAll(".", "-");
}

/** Converts Anthropic's undated id to the provider's, so that one policy works with every provider. */
export function toProviderModelId(config: ModelConfig, model: string): string {
  if (!model.startsWith("claude-") || normalizeModelId(model) !== model) return model;
  const releaseDate = RELEASE_DATES_BY_MODEL.get(model);
  if (config.provider === "vertex") return releaseDate ? `${model}@${releaseDate}` : model;
  if (config.provider !== "bedrock") return model;
  if (config.api === "mantle") return `anthropic.${model}`;
  const [, profilePrefix = ""] =
    INFERENCE_PROFILE_PREFIXES.find(([regionPrefix]) => config.region.startsWith(regionPrefix)) ?? [];
  return `${profilePrefix}anthropic.${model}${releaseDate ? `-${releaseDate}-v1:0` : ""}`;
}
