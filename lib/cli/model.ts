import { createModel } from "#/lib/adapters/model/create-model.ts";
import type { Model } from "#/lib/adapters/model/model.ts";
import { describeSchemaRejection } from "#/lib/adapters/model/schema-fallback.ts";
import { replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import { applyModelOverride, listModelChoices, type ModelChoice } from "#/lib/domain/policy/role-models.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { findModelChoiceError } from "#/lib/engine/budget/model-choice.ts";
import type { Environment } from "#/lib/server/config/environment.ts";
import { UsageError } from "./exit.ts";

/** Applies `--model`, and throws a `UsageError` unless every model of the run is allowed and has a price. */
export function resolveModelOption(
  configuredPolicy: Policy,
  modelOption: string | undefined,
  otherChoices: ModelChoice[] = [],
): Policy {
  const policy = applyModelOverride(configuredPolicy, modelOption);
  const optionChoices = modelOption === undefined ? [] : [{ setting: "--model", model: modelOption }];
  const choiceError = findModelChoiceError(
    [...optionChoices, ...listModelChoices(policy), ...otherChoices],
    policy,
  );
  if (choiceError) throw new UsageError(choiceError);
  return policy;
}

/** `modelFreeCommand` is the command that the error recommends when no provider is configured. */
export function createCliModel({ model: config }: Environment, modelFreeCommand: string): Model {
  if (!config) {
    throw new UsageError(
      `Set ANTHROPIC_API_KEY, or choose another provider with TRIBUNAL_MODEL_PROVIDER. "${modelFreeCommand}" needs no model`,
    );
  }
  return createModel(config, {
    onSchemaRejected: (rejection) =>
      console.error(`tribunal: ${replaceControlCharacters(describeSchemaRejection(rejection))}`),
  });
}
