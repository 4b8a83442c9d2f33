import type { AnthropicEndpoint, ModelConfig } from "#/lib/adapters/model/config.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";

/** The provider, default model and prices that the owner saved. `prices` apply only to this provider. */
export type StoredModel = { config: ModelConfig; name: string; prices: Policy["model_prices"] };

const ANTHROPIC_BASE_URL = "https://api.anthropic.com";

/** Returns whether `firstConfig` and `secondConfig` have the same provider, base URL and region. */
export function isSameEndpoint(firstConfig: ModelConfig, secondConfig: ModelConfig): boolean {
  return getEndpointKey(firstConfig) === getEndpointKey(secondConfig);
}

function getEndpointKey(config: ModelConfig): string {
  const baseUrl = config.baseUrl ?? (config.provider === "anthropic" ? ANTHROPIC_BASE_URL : null);
  const region = "region" in config ? config.region : null;
  return JSON.stringify([config.provider, baseUrl, region]);
}

/**
 * Applies the environment's Anthropic variables to a stored `config`. Returns null if ANTHROPIC_BASE_URL is not the
 * URL for which the key was entered. The environment's headers are sent only to the environment's endpoint.
 */
export function applyAnthropicEndpoint(config: ModelConfig, endpoint: AnthropicEndpoint): ModelConfig | null {
  if (config.provider !== "anthropic") return config;
  if (!isSameEndpoint(config, { ...config, baseUrl: endpoint.baseUrl }))
    return endpoint.baseUrl ? null : config;
  return {
    ...config,
    workspaceId: endpoint.workspaceId ?? config.workspaceId,
    headers: { ...config.headers, ...endpoint.headers },
  };
}

/** Adds the stored default model and prices to `policy`, whose own values take precedence. */
export function addStoredModel(policy: Partial<Policy>, storedModel: StoredModel | null): Partial<Policy> {
  if (!storedModel) return policy;
  const prices = { ...storedModel.prices, ...policy.model_prices };
  return {
    model: storedModel.name,
    ...policy,
    ...(Object.keys(prices).length > 0 && { model_prices: prices }),
  };
}
