import type { ReviewSpending } from "#/lib/domain/report/report.ts";
import { type Budget, decideAdmission, toMicroDollars } from "./admission.ts";
import type { Ledger } from "./metered-model.ts";

export type MemoryLedger = Ledger & { budget: Budget; spending: ReviewSpending };

/** An in-memory ledger with one budget of `limitInDollars`. */
export function createMemoryLedger(limitInDollars: number, scope = "one review"): MemoryLedger {
  const limitMicroDollars = toMicroDollars(limitInDollars);
  const budget: Budget = {
    scope,
    limitMicroDollars,
    spentMicroDollars: 0,
    reservedMicroDollars: 0,
    renewsAt: null,
  };
  const spending: ReviewSpending = { calls: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, dollars: 0 };
  return {
    budget,
    spending,
    async reserve({ laterStageReserve = 0 }, amountMicroDollars) {
      const admission = decideAdmission(amountMicroDollars + laterStageReserve, [budget]);
      if (admission.kind !== "admit") return admission;
      budget.reservedMicroDollars += amountMicroDollars;
      return {
        kind: "reserved",
        recordInputCharge: () => {},
        async recordFinalCharge({ usage, costMicroDollars }) {
          budget.reservedMicroDollars -= amountMicroDollars;
          budget.spentMicroDollars += costMicroDollars;
          spending.calls += 1;
          spending.inputTokens += usage.input + usage.cacheWrite + usage.cacheRead;
          spending.cachedTokens += usage.cacheRead;
          spending.outputTokens += usage.output;
          spending.dollars = budget.spentMicroDollars / 1e6;
        },
      };
    },
  };
}
