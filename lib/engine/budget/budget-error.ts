import { ModelError } from "#/lib/adapters/model/model.ts";
import { type Budget, describeBudgetRejection, formatDollars } from "./admission.ts";

/**
 * Thrown if a call that could cost `amountMicroDollars` would exceed `budget`. The error is retryable only if
 * `budget.renewsAt` is set.
 */
export class BudgetError extends ModelError {
  constructor(amountMicroDollars: number, budget: Budget, laterStageReserveMicroDollars = 0) {
    const suffix =
      laterStageReserveMicroDollars > 0
        ? ` ${formatDollars(laterStageReserveMicroDollars)} was reserved for the critic and the judge.`
        : "";
    super(budget.renewsAt ? "quota" : "fatal", describeBudgetRejection(amountMicroDollars, budget) + suffix, {
      retryAt: budget.renewsAt,
    });
  }
}
