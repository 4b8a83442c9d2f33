import type { ModelConfig } from "#/lib/adapters/model/config.ts";
import { BUILT_IN_PRICES } from "#/lib/adapters/model/prices.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";

/** Bedrock and Vertex charge this multiple of the list price for an endpoint that is not global. */
const REGIONAL_PRICE_FACTOR = 1.1;

/** If `config` has a regional endpoint, adds its prices for the built-in models that `policy` has no price for. */
export function addRegionalPrices<Values extends Partial<Policy>>(
  policy: Values,
  config: ModelConfig | null,
): Values {
  if (!config || !("region" in config) || config.region === "global") return policy;
  const toRegionalPrice = (price: number): number => Number((price * REGIONAL_PRICE_FACTOR).toFixed(6));
  const priceEntries = [...BUILT_IN_PRICES].map(([model, { input, output, cacheRead }]) => [
    model,
    {
      input: toRegionalPrice(input),
      output: toRegionalPrice(output),
      cache_read: toRegionalPrice(cacheRead),
    },
  ]);
  return { ...policy, model_prices: { ...Object.fromEntries(priceEntries), ...policy.model_prices } };
}
