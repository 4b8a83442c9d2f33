import type { ModelRequest, Usage } from "./model.ts";
import { normalizeModelId } from "./model-id.ts";

/** Dollars per million tokens, which is also micro-dollars per token. */
export type ModelPrice = { input: number; output: number; cacheRead: number; cacheWrite?: number };

// Spending limits depend on these prices, so a tiered or unconfirmed price uses its upper bound.
export const BUILT_IN_PRICES: ReadonlyMap<string, ModelPrice> = new Map([
  ["claude-sonnet-5-6", { input: 2, output: 10, cacheRead: 0.2 }],
  ["claude-sonnet-5-5", { input: 2, output: 10, cacheRead: 0.2 }],
  ["claude-sonnet-5", { input: 2, output: 10, cacheRead: 0.2 }],
  ["claude-opus-5-6", { input: 4, output: 20, cacheRead: 0.2 }],
  ["claude-opus-5-5", { input: 4, output: 20, cacheRead: 0.2 }],
  ["claude-fable-5-2", { input: 8, output: 40, cacheRead: 0.8 }],
  ["claude-haiku-5-5", { input: 0.5, output: 2.5, cacheRead: 0.05 }],
  ["claude-haiku-4-5", { input: 1, output: 5, cacheRead: 0.1 }],
]);

/** The default price of a cache write, relative to input. A provider that does not bill writes reports none. */
const CACHE_WRITE_FACTOR = 1.25;

/** The service adds its own instructions for tools and structured output, and bills them as input. */
const SERVICE_PROMPT_TOKENS = 2_000;

export const KNOWN_MODELS: readonly string[] = [...BUILT_IN_PRICES.keys()];

export function findBuiltInPrice(model: string): ModelPrice | undefined {
  return BUILT_IN_PRICES.get(normalizeModelId(model));
}

export function supportsEffort(model: string): boolean {
  return normalizeModelId(model) !== "claude-haiku-4-5";
}

/** Returns the cost of `usage` at `price` in micro-dollars, rounded up to an integer. */
export function computeUsageCost(price: ModelPrice, usage: Usage): number {
  const costMicroDollars =
    usage.input * price.input +
    usage.cacheWrite * (price.cacheWrite ?? price.input * CACHE_WRITE_FACTOR) +
    usage.cacheRead * price.cacheRead +
    usage.output * price.output;
  // Removes floating-point error, as in 100 × 0.07 = 7.000000000000001, before rounding up.
  return Math.ceil(Number(costMicroDollars.toFixed(6)));
}

/**
 * Returns an upper bound on the cost of `request` in micro-dollars: all input at its highest price, and `max_tokens` of
 * output. If `maxInputTokens` is null, each byte counts as a token. Otherwise the output schema is added, because a
 * fallback puts it in the prompt.
 */
export function computeMaxRequestCost(
  price: ModelPrice,
  request: ModelRequest,
  maxInputTokens: number | null = null,
): number {
  const uncountedInput = maxInputTokens === null ? request : (request.output_config ?? {});
  const inputTokenCount =
    (maxInputTokens ?? 0) + Buffer.byteLength(JSON.stringify(uncountedInput)) + SERVICE_PROMPT_TOKENS;
  const usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: request.max_tokens };
  return Math.max(
    computeUsageCost(price, { ...usage, input: inputTokenCount }),
    computeUsageCost(price, { ...usage, cacheWrite: inputTokenCount }),
  );
}
