import { setTimeout as sleep } from "node:timers/promises";
import {
  type Model,
  type ModelCall,
  ModelError,
  type ModelRequest,
  type ModelResponse,
  type Usage,
} from "#/lib/adapters/model/model.ts";
import { computeMaxRequestCost, computeUsageCost, type ModelPrice } from "#/lib/adapters/model/prices.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { AdmissionDecision, Budget } from "./admission.ts";
import { BudgetError } from "./budget-error.ts";
import { describeUnknownPrice, findPrice } from "./model-choice.ts";

export type UsageCharge = { usage: Usage; costMicroDollars: number };

export type BudgetReservation = {
  kind: "reserved";
  /** Records the input charge, which is billed even if the process crashes before the response ends. */
  recordInputCharge(charge: UsageCharge): void;
  recordFinalCharge(
    charge: UsageCharge,
    outcome: { response: ModelResponse } | { error: string },
  ): Promise<void>;
};

export type Ledger = {
  reserve(
    call: ModelCall,
    amountMicroDollars: number,
  ): Promise<BudgetReservation | Exclude<AdmissionDecision, { kind: "admit" }>>;
};

/** `limitingBudget` is set if `request.max_tokens` was lowered to fit it. */
type ReservedRequest = {
  reservation: BudgetReservation;
  amountMicroDollars: number;
  request: ModelRequest;
  limitingBudget: Budget | null;
};

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const RESERVATION_POLL_MS = 100;

/** The lower bound of `max_tokens`. Below it, thinking often consumes the whole limit and the response is truncated. */
const MIN_OUTPUT_TOKENS = 4_000;

/** Wraps `model` so that each call first reserves its maximum cost in `ledger`, and no spending limit is exceeded. */
export function createMeteredModel(model: Model, ledger: Ledger, prices: Policy["model_prices"]): Model {
  return async (call) => {
    const price = requirePrice(call.request.model, prices);
    const toCharge = (usage: Usage): UsageCharge => ({
      usage,
      costMicroDollars: computeUsageCost(price, usage),
    });
    const { reservation, amountMicroDollars, request, limitingBudget } = await reserveBudget(
      ledger,
      call,
      price,
    );
    let partialUsage = NO_USAGE;
    const onStart = (usage: Usage): void => {
      reservation.recordInputCharge(toCharge(usage));
      call.onStart?.(usage);
    };
    const onInterrupted = (usage: Usage): void => {
      partialUsage = usage;
    };

    const response = await model({ ...call, request, onStart, onInterrupted }).catch(
      async (error: unknown) => {
        // `partialUsage` is an estimate, and the real cost is at most `amountMicroDollars`.
        const costMicroDollars = Math.min(computeUsageCost(price, partialUsage), amountMicroDollars);
        await reservation.recordFinalCharge(
          { usage: partialUsage, costMicroDollars },
          {
            error: error instanceof Error ? error.message : String(error),
          },
        );
        throw error;
      },
    );
    if (limitingBudget && response.stopReason === "max_tokens") {
      // The response is not stored, or a retry with a higher limit would replay the truncation.
      const { costMicroDollars, usage } = toCharge(response.usage);
      const budget = {
        ...limitingBudget,
        spentMicroDollars: limitingBudget.spentMicroDollars + costMicroDollars,
      };
      const error = new BudgetError(amountMicroDollars, budget, call.laterStageReserve);
      await reservation.recordFinalCharge({ costMicroDollars, usage }, { error: error.message });
      throw error;
    }
    await reservation.recordFinalCharge(toCharge(response.usage), { response });
    return response;
  };
}

/**
 * Reserves the maximum cost of `call`. If that exceeds a budget, `max_tokens` is reduced, down to
 * `MIN_OUTPUT_TOKENS`.
 */
async function reserveBudget(ledger: Ledger, call: ModelCall, price: ModelPrice): Promise<ReservedRequest> {
  let { request } = call;
  let limitingBudget: Budget | null = null;
  for (;;) {
    call.signal.throwIfAborted();
    const computeMaxCost = (max_tokens: number): number =>
      computeMaxRequestCost(price, { ...request, max_tokens }, call.getMaxInputTokens?.());
    const amountMicroDollars = computeMaxCost(request.max_tokens);
    const reservationResult = await ledger.reserve(call, amountMicroDollars);
    if (reservationResult.kind === "reserved")
      return { reservation: reservationResult, amountMicroDollars, request, limitingBudget };
    if (reservationResult.kind === "wait") {
      await sleep(RESERVATION_POLL_MS, undefined, { signal: call.signal });
      continue;
    }
    limitingBudget = reservationResult.budget;
    const excessMicroDollars =
      amountMicroDollars +
      (call.laterStageReserve ?? 0) -
      (limitingBudget.limitMicroDollars - limitingBudget.spentMicroDollars);
    const max_tokens = request.max_tokens - Math.ceil(excessMicroDollars / price.output);
    if (max_tokens < MIN_OUTPUT_TOKENS) {
      const minCostMicroDollars = computeMaxCost(Math.min(MIN_OUTPUT_TOKENS, request.max_tokens));
      throw new BudgetError(minCostMicroDollars, limitingBudget, call.laterStageReserve);
    }
    request = { ...request, max_tokens };
  }
}

function requirePrice(model: string, prices: Policy["model_prices"]): ModelPrice {
  const price = findPrice(model, prices);
  if (price) return price;
  throw new ModelError("fatal", describeUnknownPrice({ setting: "model", model }, prices));
}
