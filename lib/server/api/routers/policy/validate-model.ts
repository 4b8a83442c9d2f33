import { closest } from "fastest-levenshtein";
import { KNOWN_MODELS } from "#/lib/adapters/model/prices.ts";
import type { FieldProblem } from "#/lib/domain/policy/edit.ts";
import { listModelChoices } from "#/lib/domain/policy/role-models.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { findPrice } from "#/lib/engine/budget/model-choice.ts";

/** Rejects each model in `values` that is not allowed or has no price, because every review with it would fail. */
export function validateModelNames(
  values: Partial<Policy>,
  { allowed_models, model_prices }: Policy,
): FieldProblem[] {
  return listModelChoices(values).flatMap(({ setting, model }) => {
    const field = `values.${setting}`;
    if (allowed_models.length > 0 && !allowed_models.includes(model))
      return { field, message: `is not in allowed_models; choose from ${allowed_models.join(", ")}` };
    if (findPrice(model, model_prices)) return [];
    const suggestion = closest(model, [...KNOWN_MODELS, ...Object.keys(model_prices)]);
    const message = `is not a known model. Did you mean ${suggestion}? The instance's owner can add another model to model_prices`;
    return { field, message };
  });
}
