import { computeUsageCost, type ModelPrice } from "#/lib/adapters/model/prices.ts";
import { getRoleModel } from "#/lib/domain/policy/role-models.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import { type CostRange, estimateStageCost, type ReviewEstimate } from "#/lib/engine/budget/estimate.ts";
import { NO_USAGE } from "#/lib/engine/budget/metered-model.ts";
import { findPrice } from "#/lib/engine/budget/model-choice.ts";
import { type PartPlan, planParts } from "./plan-parts.ts";
import { getToolTurns } from "./select-reviewers.ts";

/** Costs in micro-dollars. `reservationMargin` is the amount that a call reserves in excess of its cost. */
export type PartRates = { stageCostRange: CostRange; cacheWriteCost: number; reservationMargin: number };

const CHARACTERS_PER_TOKEN = 4;

/** The estimated token count of the system prompt, the tools and the output schema. */
const FIXED_PROMPT_TOKENS = 5_000;

/**
 * The token counts assumed for `reservationMargin`: a long conversation's input after the prefix, and a long response.
 */
const RESERVATION_MARGIN_USAGE = { conversationTokenCount: 30_000, outputTokenCount: 8_000 };

export function computePartRates(
  brief: Brief,
  policy: Policy,
  price: ModelPrice,
  { diff }: PartPlan,
): PartRates {
  const prefixTokenCount =
    FIXED_PROMPT_TOKENS + (brief.context.length + (diff?.length ?? 0)) / CHARACTERS_PER_TOKEN;
  const { conversationTokenCount, outputTokenCount } = RESERVATION_MARGIN_USAGE;
  return {
    stageCostRange: estimateStageCost(price, prefixTokenCount, getToolTurns(brief, policy)),
    cacheWriteCost: computeUsageCost(price, { ...NO_USAGE, cacheWrite: prefixTokenCount }),
    reservationMargin: computeUsageCost(price, {
      ...NO_USAGE,
      cacheWrite: prefixTokenCount + conversationTokenCount,
      output: outputTokenCount,
    }),
  };
}

/** The model of each stage. Assumes that new findings fill one batch, which has a critic stage and a judge stage. */
export function listStageModels({ reviewers, evidence, pendingBatches }: PartPlan, policy: Policy): string[] {
  const batchCount = pendingBatches.length + (reviewers.length + evidence.length > 0 ? 1 : 0);
  const roles = [
    ...reviewers.map(() => "reviewer"),
    ...Array.from({ length: batchCount }, () => ["critic", "judge"]).flat(),
  ];
  return roles.map((role) => getRoleModel(policy, role));
}

/** The cost of the remaining work on `brief`. Null if a model's price is unknown. */
export function estimateReviewCost(brief: Brief, policy: Policy): ReviewEstimate | null {
  const hasRecheck = brief.recheck.findings.length + brief.recheck.messages.length > 0;
  const estimate = { typical: 0, heavy: 0, extraCacheWrites: 0 };
  for (const [index, plan] of planParts(brief, policy).entries()) {
    const recheckModels = hasRecheck && index === 0 ? [getRoleModel(policy, "recheck")] : [];
    const stageModels = [...listStageModels(plan, policy), ...recheckModels];
    for (const [model, { length: stageCount }] of Map.groupBy(stageModels, (model) => model)) {
      const price = findPrice(model, policy.model_prices);
      if (!price) return null;
      const { stageCostRange, cacheWriteCost } = computePartRates(brief, policy, price, plan);
      estimate.typical += cacheWriteCost + stageCount * stageCostRange.typical;
      estimate.heavy += cacheWriteCost + stageCount * stageCostRange.heavy;
      if (model !== stageModels[0]) estimate.extraCacheWrites += cacheWriteCost;
    }
  }
  return estimate;
}
