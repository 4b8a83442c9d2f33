import { computeUsageCost, findBuiltInPrice, type ModelPrice } from "#/lib/adapters/model/prices.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { PromptCache } from "#/test/fakes/model/cache.ts";
import { computeBilledInputTokens, type RecordedCall } from "#/test/fakes/model/index.ts";
import { buildPromptLayout } from "#/test/fakes/model/prompt.ts";

/** Returns the cost in dollars of one iteration's `calls` if the cache of earlier iterations has expired. */
export function computeCostInDollars(calls: RecordedCall[]): number {
  const outputTokenCount = calls.reduce((sum, { usage }) => sum + usage.output, 0);
  const usage = {
    input: computeColdCacheInputTokens(calls),
    output: outputTokenCount,
    cacheRead: 0,
    cacheWrite: 0,
  };
  return computeUsageCost(findBuiltInPrice(DEFAULT_POLICY.model) as ModelPrice, usage) / 1e6;
}

/** Returns the billed input tokens of `calls` if the cache starts empty. */
function computeColdCacheInputTokens(calls: RecordedCall[]): number {
  const cache = new PromptCache();
  const billedTokenCounts = calls.map((call) => {
    const cacheLookup = cache.lookUp(call.request, buildPromptLayout(call.request), call.startedAt);
    cacheLookup.publishEntries();
    // A call that started too early to read the real cache would also have missed the replayed one.
    return Math.max(computeBilledInputTokens([cacheLookup]), computeBilledInputTokens([call]));
  });
  return billedTokenCounts.reduce((sum, billedTokenCount) => sum + billedTokenCount, 0);
}
