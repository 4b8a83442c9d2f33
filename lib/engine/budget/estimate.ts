import { computeUsageCost, type ModelPrice } from "#/lib/adapters/model/prices.ts";
import type { EffortSettings } from "#/lib/domain/policy/effort.ts";
import { formatDollars } from "./admission.ts";

/** The estimated cost in micro-dollars, for `typical` and for `heavy` token usage. The keys are stored as JSON. */
export type CostRange = { typical: number; heavy: number };

/** `extraCacheWrites` is the part of both amounts that is spent because roles on different models share no cache. */
export type ReviewEstimate = CostRange & { extraCacheWrites: number };

/** `thinkingTokenCount` is per call, and `resultTokenCount` is per tool turn. */
type TokenUsage = { thinkingTokenCount: number; resultTokenCount: number; toolTurnCount: number };

/** Estimates the cost of one role's conversation that reads `prefixTokenCount` tokens from the cache. */
export function estimateStageCost(
  price: ModelPrice,
  prefixTokenCount: number,
  { typicalCount, maxCount }: EffortSettings["toolTurns"],
): CostRange {
  const computeCost = ({ thinkingTokenCount, resultTokenCount, toolTurnCount }: TokenUsage): number => {
    const tokensPerTurn = thinkingTokenCount + resultTokenCount;
    const callCount = toolTurnCount + 1;
    return computeUsageCost(price, {
      input: 0,
      output: callCount * thinkingTokenCount,
      cacheWrite: toolTurnCount * tokensPerTurn,
      cacheRead: callCount * prefixTokenCount + (tokensPerTurn * toolTurnCount * (toolTurnCount - 1)) / 2,
    });
  };
  return {
    typical: computeCost({ thinkingTokenCount: 1_000, resultTokenCount: 1_500, toolTurnCount: typicalCount }),
    heavy: computeCost({
      thinkingTokenCount: 5_500,
      resultTokenCount: 3_000,
      toolTurnCount: Math.min(typicalCount + 2, maxCount),
    }),
  };
}

export function formatCostRange({ typical, heavy }: CostRange): string {
  return [...new Set([formatDollars(typical), formatDollars(heavy)])].join(" to ");
}
