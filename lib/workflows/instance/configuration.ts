import type { AnthropicEndpoint, ModelConfig } from "#/lib/adapters/model/config.ts";
import type { TrackerConfigs, TrackerEnvironment } from "#/lib/adapters/trackers/config.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { addRegionalPrices } from "#/lib/engine/budget/regional-prices.ts";
import { addStoredModel, applyAnthropicEndpoint } from "./model/stored-model.ts";
import type { AppCredentialSet, Settings, SettingsEdit } from "./settings.ts";

/** Values from environment variables and the operator's policy file. */
export type EnvironmentConfig = {
  github: { url: string; apiUrl: string };
  app: AppCredentialSet;
  model: ModelConfig | null;
  anthropicEndpoint: AnthropicEndpoint;
  publicUrl: string | null;
  /** The listening address, used while no public URL is configured. */
  localUrl: string;
  policy: Partial<Policy>;
  allowedAccounts: string[];
  sweepSeconds: number | null;
  trackers: TrackerEnvironment;
};

/** The effective values, merged from `environment` and `storedSettings`. */
export type Configuration = {
  environment: EnvironmentConfig;
  storedSettings: Settings;
  app: AppCredentialSet;
  model: ModelConfig | null;
  publicUrl: string;
  policy: Partial<Policy>;
  allowedAccounts: string[];
  sweepSeconds: number;
  trackers: TrackerConfigs;
};

export type LiveConfiguration = {
  getCurrent(): Configuration;
  /** Resolves after this process has applied the new settings. Other processes reload on a notification. */
  updateSettings(actor: string, computeChanges: SettingsEdit): Promise<void>;
};

type SettingSource = "environment" | "stored" | null;

/** Without webhooks, only the sweep detects changes, so it runs more often. */
const SWEEP_SECONDS = { withWebhooks: 300, polling: 60 };

/** Values in `environment` take precedence over `storedSettings`. */
export function resolveConfiguration(
  environment: EnvironmentConfig,
  storedSettings: Settings,
): Configuration {
  const isSameApp = !environment.app.key || environment.app.key.appId === storedSettings.app?.id;
  const storedApp = isSameApp ? storedSettings.app : null;
  const app = {
    key: environment.app.key ?? storedApp?.key ?? null,
    client: environment.app.client ?? storedApp?.client ?? null,
    webhookSecret: environment.app.webhookSecret ?? storedApp?.webhookSecret ?? null,
  };
  const model = environment.model ?? resolveStoredModelConfig(environment, storedSettings);
  return {
    environment,
    storedSettings,
    app,
    model,
    publicUrl: environment.publicUrl ?? storedSettings.publicUrl ?? environment.localUrl,
    policy: addRegionalPrices(mergeInstancePolicy(environment, storedSettings), model),
    allowedAccounts: [...environment.allowedAccounts, ...storedSettings.allowedAccounts],
    sweepSeconds: environment.sweepSeconds ?? SWEEP_SECONDS[app.webhookSecret ? "withWebhooks" : "polling"],
    trackers: {
      ...(storedSettings.linearToken && {
        linear: { url: environment.trackers.linearUrl, token: storedSettings.linearToken },
      }),
      ...(storedSettings.jira && { jira: storedSettings.jira }),
      ...environment.trackers.configs,
    },
  };
}

/** The policy values that the owner and the operator set. */
export function mergeInstancePolicy(
  environment: EnvironmentConfig,
  storedSettings: Settings,
): Partial<Policy> {
  // The stored model and prices belong to the stored provider.
  return addStoredModel(
    { ...storedSettings.limits, ...environment.policy },
    environment.model ? null : storedSettings.model,
  );
}

function resolveStoredModelConfig(
  environment: EnvironmentConfig,
  { model, modelKey }: Settings,
): ModelConfig | null {
  if (model) return applyAnthropicEndpoint(model.config, environment.anthropicEndpoint);
  return modelKey ? buildAnthropicConfig(environment, modelKey) : null;
}

export function buildAnthropicConfig({ anthropicEndpoint }: EnvironmentConfig, apiKey: string): ModelConfig {
  return { provider: "anthropic", apiKey, ...anthropicEndpoint };
}

export function getSettingSource(environmentValue: unknown, effectiveValue: unknown): SettingSource {
  if (environmentValue) return "environment";
  return effectiveValue ? "stored" : null;
}

/** An App that the environment sets cannot be replaced, because its credentials would override the new App's. */
export function isAppSetByEnvironment({ environment }: Configuration): boolean {
  return Object.values(environment.app).some(Boolean);
}
