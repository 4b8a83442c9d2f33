import type { Model } from "#/lib/adapters/model/model.ts";
import { computeUsageCost, type ModelPrice } from "#/lib/adapters/model/prices.ts";
import { getRoleModel } from "#/lib/domain/policy/role-models.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { Stage } from "#/lib/engine/agent/stage.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import { findPrice } from "#/lib/engine/budget/model-choice.ts";
import { computePartRates, listStageModels, type PartRates } from "./estimate-cost.ts";
import type { CostSample, PartPlan } from "./plan-parts.ts";

/**
 * Expected costs in micro-dollars. `stageCost` is for the most expensive role. `spentCost` is the cost of the part's
 * responses so far.
 */
export type PartCost = { stageCost: number; totalCost: number; spentCost: number; reservationMargin: number };

export type CostTracker = {
  /** A model wrapper that records the cost of each response, including replayed ones. */
  model: Model;
  costSample: CostSample;
  recordFinishedStage(stage: Stage): void;
  estimatePart(plan: PartPlan): PartCost;
};

/** The placeholder price for a model without a known price, whose calls are all rejected. */
const ZERO_PRICE = { input: 0, output: 0, cacheRead: 0 };

/**
 * Creates a tracker that estimates `plans` at heavy usage until a stage has finished, then scales the estimates to the
 * measured costs.
 */
export function createCostTracker(
  { brief, policy, model }: { brief: Brief; policy: Policy; model: Model },
  plans: PartPlan[],
): CostTracker {
  const getPrice = (modelId: string): ModelPrice => findPrice(modelId, policy.model_prices) ?? ZERO_PRICE;
  const plansByPart = new Map(plans.map((plan) => [plan.part, plan]));
  const getRates = (part: number, modelId: string): PartRates =>
    computePartRates(brief, policy, getPrice(modelId), plansByPart.get(part) as PartPlan);
  const costSample = { actual: 0, typical: 0, ...brief.progress?.costSample };
  const callCosts: { part: number; role: string; task: string; cost: number }[] = [];
  const sumCosts = (predicate: (call: (typeof callCosts)[number]) => boolean): number =>
    callCosts.filter(predicate).reduce((sum, { cost }) => sum + cost, 0);

  return {
    costSample,
    async model(call) {
      const response = await model(call);
      callCosts.push({ ...call.id, cost: computeUsageCost(getPrice(call.request.model), response.usage) });
      return response;
    },
    recordFinishedStage({ part, role, task }) {
      costSample.actual += sumCosts((call) => call.part === part && call.role === role && call.task === task);
      costSample.typical += getRates(part, getRoleModel(policy, role)).stageCostRange.typical;
    },
    estimatePart(plan) {
      const { actual: actualCost, typical: typicalCost } = costSample;
      const partCost = {
        stageCost: 0,
        totalCost: 0,
        spentCost: sumCosts(({ part }) => part === plan.part),
        reservationMargin: 0,
      };
      for (const [modelId, { length: stageCount }] of Map.groupBy(
        listStageModels(plan, policy),
        (id) => id,
      )) {
        const { stageCostRange: costRange, cacheWriteCost, reservationMargin } = getRates(plan.part, modelId);
        const stageCost =
          typicalCost > 0 ? Math.ceil((costRange.typical * actualCost) / typicalCost) : costRange.heavy;
        partCost.totalCost += cacheWriteCost + stageCount * stageCost;
        partCost.stageCost = Math.max(partCost.stageCost, stageCost);
        partCost.reservationMargin = Math.max(partCost.reservationMargin, reservationMargin);
      }
      return partCost;
    },
  };
}
