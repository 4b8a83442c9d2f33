import { findKeyFailure } from "#/lib/adapters/model/check-key.ts";
import { type ModelConfig, PROVIDER_LABELS } from "#/lib/adapters/model/config.ts";
import { listModelChoices, type ModelChoice } from "#/lib/domain/policy/role-models.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { findModelChoiceError, findPrice } from "#/lib/engine/budget/model-choice.ts";
import type { Configuration } from "#/lib/workflows/instance/configuration.ts";
import { getPublicFields } from "#/lib/workflows/instance/model/describe-model.ts";
import {
  type CheckResult,
  createFailResult,
  createOkResult,
  createSkipResult,
  createWarnResult,
  type DoctorCheck,
} from "./check.ts";
import { checkLiveCalls, type PricedChoice } from "./live.ts";

/** Checks the provider and each model of the instance's policy. With `isLive`, also calls each model that passed. */
export async function* checkModels(
  configuration: Configuration,
  isLive: boolean,
): AsyncGenerator<DoctorCheck> {
  const { model: config, environment, storedSettings } = configuration;
  if (!config) {
    const observation = storedSettings.model
      ? "The stored key was entered for a URL other than ANTHROPIC_BASE_URL."
      : "No model key is configured.";
    const hint = "Enter a key in setup, or set ANTHROPIC_API_KEY or TRIBUNAL_MODEL_PROVIDER.";
    yield { name: "Model key", ...createFailResult(observation, hint) };
    return;
  }
  const { baseUrl, region } = getPublicFields(config);
  const sourceLabel = environment.model ? "from the environment" : "from the instance settings";
  const descriptionParts = [PROVIDER_LABELS[config.provider].name, baseUrl, region, sourceLabel].filter(
    Boolean,
  );
  yield { name: "Model provider", ...createOkResult(descriptionParts.join(", ")) };

  const policy = { ...DEFAULT_POLICY, ...configuration.policy };
  const usableChoices: PricedChoice[] = [];
  for (const [model, choices] of Map.groupBy(listModelChoices(policy), (choice) => choice.model)) {
    const choice = { model, setting: choices.map(({ setting }) => setting).join(" and ") };
    const choiceError = findModelChoiceError([choice], policy);
    const price = findPrice(model, policy.model_prices);
    const accessResult = await checkModelAccess(configuration, config, choice, isLive);
    yield { name: "Model key", ...accessResult };
    if (choiceError || !price) {
      const hint = "Correct the model or its price in TRIBUNAL_POLICY_FILE or in the instance settings.";
      yield { name: "Model price", ...createFailResult(choiceError ?? "", hint) };
      continue;
    }
    const priceText = `$${price.input} input and $${price.output} output per million tokens`;
    yield { name: "Model price", ...createOkResult(`${model} (${choice.setting}): ${priceText}`) };
    if (accessResult.status !== "fail") usableChoices.push({ ...choice, price });
  }
  if (!isLive) return;
  if (usableChoices.length > 0) yield* checkLiveCalls(config, usableChoices, policy.effort);
  else yield { name: "Live call", ...createSkipResult("No model passed the checks above.") };
}

async function checkModelAccess(
  { environment, publicUrl }: Configuration,
  config: ModelConfig,
  { setting, model }: ModelChoice,
  isLive: boolean,
): Promise<CheckResult> {
  const { name, variables } = PROVIDER_LABELS[config.provider];
  const failure = await findKeyFailure(config, model, { allowsPaidCall: false });
  if (failure === null) return createOkResult(`The key can access ${model} (${setting})`);
  if (failure.code === "paid_call_required") {
    const host = config.baseUrl ? new URL(config.baseUrl).host : name;
    const observation = `${host} cannot describe ${model} (${setting}), so the key cannot be verified without a billed call.`;
    return isLive
      ? createSkipResult(observation)
      : createWarnResult(
          observation,
          'Check the name of the model. "tribunal doctor --live" calls it for a few cents.',
        );
  }
  return createFailResult(
    `${model} (${setting}): ${failure.message}`,
    environment.model
      ? `Check ${variables}, and the base URL.`
      : `Correct the provider's settings at ${publicUrl}/settings/instance`,
  );
}
