import { normalizeModelId } from "#/lib/adapters/model/model-id.ts";
import { findBuiltInPrice, KNOWN_MODELS, type ModelPrice } from "#/lib/adapters/model/prices.ts";
import type { ModelChoice, ModelPolicy } from "#/lib/domain/policy/role-models.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";

/** Looks up `model` in `prices` by exact id, then by normalized id, and falls back to the built-in price. */
export function findPrice(model: string, prices: Policy["model_prices"]): ModelPrice | undefined {
  const pricedId = [model, normalizeModelId(model)].find((id) => Object.hasOwn(prices, id));
  const price = pricedId === undefined ? undefined : prices[pricedId];
  if (!price) return findBuiltInPrice(model);
  return {
    input: price.input,
    output: price.output,
    cacheRead: price.cache_read,
    cacheWrite: price.cache_write,
  };
}

/** Returns an error message for the first of `choices` that is not allowed or has no price, or null. */
export function findModelChoiceError(
  choices: ModelChoice[],
  { allowed_models, model_prices }: Pick<ModelPolicy, "allowed_models" | "model_prices">,
): string | null {
  for (const { setting, model } of choices) {
    // The match is exact, because a provider's id can also select a region.
    if (allowed_models.length > 0 && !allowed_models.includes(model))
      return `The model "${model}" is not in allowed_models. Set ${setting} to one of ${allowed_models.join(", ")}.`;
    if (!findPrice(model, model_prices)) return describeUnknownPrice({ setting, model }, model_prices);
  }
  return null;
}

export function describeUnknownPrice(
  { setting, model }: ModelChoice,
  prices: Policy["model_prices"],
): string {
  const pricedModels = new Set([...Object.keys(prices), ...KNOWN_MODELS]);
  return (
    `The price of the model "${model}" is not known, so spending cannot be limited. Set ${setting} to one of ` +
    `${[...pricedModels].join(", ")}, or add the model to model_prices in the operator's TRIBUNAL_POLICY_FILE.`
  );
}
