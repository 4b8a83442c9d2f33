import type { ModelConfig } from "#/lib/adapters/model/config.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { findPrice } from "#/lib/engine/budget/model-choice.ts";
import { createValidationError } from "#/lib/server/api/errors.ts";
import { buildAnthropicConfig, type Configuration } from "#/lib/workflows/instance/configuration.ts";
import { getCredentialFields, hasCredential } from "#/lib/workflows/instance/model/describe-model.ts";
import { isSameEndpoint, type StoredModel } from "#/lib/workflows/instance/model/stored-model.ts";
import type { ModelInput } from "./model-input.ts";

type CurrentSettings = Pick<Configuration, "environment" | "storedSettings">;

export function getCredentialField(provider: ModelConfig["provider"]): string {
  return provider === "vertex" ? "connection.credentialsJson" : "connection.apiKey";
}

/** Returns the provider that the owner stored, without the environment's headers. */
export function findStoredConfig({ environment, storedSettings }: CurrentSettings): ModelConfig | null {
  if (storedSettings.model) return storedSettings.model.config;
  return storedSettings.modelKey
    ? { ...buildAnthropicConfig(environment, storedSettings.modelKey), headers: undefined }
    : null;
}

/** Merges `input` with the stored settings. Throws a validation error that names the field. */
export function buildStoredModel(input: ModelInput, currentSettings: CurrentSettings): StoredModel {
  const { name, price } = input;
  const { environment, storedSettings } = currentSettings;
  const { model: fixedName, allowed_models, model_prices } = { ...DEFAULT_POLICY, ...environment.policy };
  const config = buildConfig(input, currentSettings);

  const storedPrices =
    storedSettings.model && isSameEndpoint(storedSettings.model.config, config)
      ? storedSettings.model.prices
      : {};
  // A repository or a running iteration can still use an earlier default model, so its price is retained.
  const { [name]: _replacedPrice, ...otherPrices } = storedPrices;
  const prices = { ...otherPrices, ...(price && { [name]: price }) };

  if (environment.policy.model && name !== fixedName)
    throwValidationError("name", `must be ${fixedName}, because TRIBUNAL_POLICY_FILE sets model`);
  if (allowed_models.length > 0 && !allowed_models.includes(name))
    throwValidationError("name", `is not in allowed_models; choose from ${allowed_models.join(", ")}`);
  if (!findPrice(name, { ...prices, ...model_prices }))
    throwValidationError("price", `The price of ${name} is not known. Enter it, or 0 for a local model.`);
  return { config, name, prices };
}

function buildConfig({ connection, keepSecrets }: ModelInput, currentSettings: CurrentSettings): ModelConfig {
  const { provider } = connection;
  const fixedBaseUrl =
    provider === "anthropic" ? currentSettings.environment.anthropicEndpoint.baseUrl : undefined;
  if (fixedBaseUrl && connection.baseUrl && connection.baseUrl !== fixedBaseUrl)
    throwValidationError("connection.baseUrl", "is set by ANTHROPIC_BASE_URL, which takes precedence");
  // The type requires `apiKey` for some providers, which is checked after the stored secrets are added.
  const enteredConfig = { ...connection, baseUrl: fixedBaseUrl ?? connection.baseUrl } as ModelConfig;
  const storedConfig = keepSecrets ? findStoredConfig(currentSettings) : null;
  const config = storedConfig ? addStoredSecrets(enteredConfig, storedConfig) : enteredConfig;
  if (hasCredential(config)) return config;

  if (provider === "anthropic" || provider === "foundry")
    throwValidationError("connection.apiKey", "is required");
  if (provider === "openai" && !config.baseUrl)
    throwValidationError("connection.apiKey", "is required without a base URL");
  if (provider !== "openai" && config.baseUrl)
    throwValidationError(
      getCredentialField(provider),
      "is required with a base URL, which is never sent the server's own credential",
    );
  return config;
}

function addStoredSecrets(config: ModelConfig, storedConfig: ModelConfig): ModelConfig {
  const credential = hasCredential(config) ? {} : getCredentialFields(storedConfig);
  const headers = config.headers ? undefined : storedConfig.headers;
  if (!isSameEndpoint(config, storedConfig)) {
    const message = "must be entered again, because the provider, base URL or region changed";
    if (hasCredential(credential)) throwValidationError(getCredentialField(config.provider), message);
    if (headers) throwValidationError("connection.headers", message);
  }
  return { ...config, ...credential, ...(headers && { headers }) };
}

function throwValidationError(field: string, message: string): never {
  throw createValidationError({ field, message });
}
