import * as z from "zod";
import { findKeyFailure } from "#/lib/adapters/model/check-key.ts";
import { type ModelConfig, PROVIDER_LABELS } from "#/lib/adapters/model/config.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { createConflictError, createValidationError } from "#/lib/server/api/errors.ts";
import { ownerProcedure } from "#/lib/server/api/procedures.ts";
import { buildAnthropicConfig, type Configuration } from "#/lib/workflows/instance/configuration.ts";
import { secretTextSchema } from "./schemas.ts";
import { instanceResponseSchema, loadInstanceResponse } from "./view.ts";

export const replaceModelKey = ownerProcedure
  .route({
    method: "PUT",
    path: "/instance/model-key",
    summary: "Verify and store an Anthropic API key",
  })
  .input(z.strictObject({ apiKey: secretTextSchema }))
  .output(instanceResponseSchema)
  .handler(async ({ input: { apiKey }, context }) => {
    const currentConfiguration = context.configuration.getCurrent();
    assertModelIsEditable(currentConfiguration);
    const { environment, storedSettings, model: currentConfig } = currentConfiguration;
    if (currentConfig && currentConfig.provider !== "anthropic")
      throw createConflictError(
        `The stored provider is "${currentConfig.provider}", expected "anthropic". Use PUT /instance/model.`,
      );
    const config = { ...(currentConfig ?? buildAnthropicConfig(environment, apiKey)), apiKey };
    const keyError = await findModelKeyError(currentConfiguration, config);
    if (keyError) throw createValidationError({ field: "apiKey", message: keyError });
    // If ANTHROPIC_BASE_URL has changed, `currentConfig` is null, and the stored headers must not go to the new URL.
    const endpoint =
      currentConfig && storedSettings.model ? storedSettings.model.config : { baseUrl: config.baseUrl };
    const model = storedSettings.model && {
      ...storedSettings.model,
      config: { ...endpoint, provider: "anthropic" as const, apiKey },
    };
    await context.configuration.updateSettings(context.viewer.login, () => ({
      model,
      modelKey: model ? null : apiKey,
    }));
    return loadInstanceResponse(context);
  });

export const testModelKey = ownerProcedure
  .route({ method: "POST", path: "/instance/model-key/test", summary: "Test the model key that is in use" })
  .output(
    z.object({ error: z.string().nullable().describe("The error message, or null if the test succeeded") }),
  )
  .handler(async ({ context }) => {
    const currentConfiguration = context.configuration.getCurrent();
    const config = currentConfiguration.model ?? buildAnthropicConfig(currentConfiguration.environment, "");
    return { error: await findModelKeyError(currentConfiguration, config) };
  });

export function assertModelIsEditable({ environment }: Configuration): void {
  if (!environment.model) return;
  const isAnthropic = environment.model.provider === "anthropic";
  const variableName = isAnthropic ? PROVIDER_LABELS.anthropic.variables : "TRIBUNAL_MODEL_PROVIDER";
  throw createConflictError(`${variableName} is set in the environment and cannot be replaced here.`);
}

async function findModelKeyError({ policy }: Configuration, config: ModelConfig): Promise<string | null> {
  return (await findKeyFailure(config, policy.model ?? DEFAULT_POLICY.model))?.message ?? null;
}
