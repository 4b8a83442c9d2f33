import { findKeyFailure } from "#/lib/adapters/model/check-key.ts";
import { createValidationError } from "#/lib/server/api/errors.ts";
import { ownerProcedure } from "#/lib/server/api/procedures.ts";
import { applyAnthropicEndpoint } from "#/lib/workflows/instance/model/stored-model.ts";
import { buildStoredModel, getCredentialField } from "./build-stored-model.ts";
import { modelInputSchema } from "./model-input.ts";
import { assertModelIsEditable } from "./model-key.ts";
import { instanceResponseSchema, loadInstanceResponse } from "./view.ts";

export const setModel = ownerProcedure
  .route({
    method: "PUT",
    path: "/instance/model",
    summary: "Verify and store a provider and a default model",
  })
  .input(modelInputSchema)
  .output(instanceResponseSchema)
  .handler(async ({ input, context }) => {
    const currentConfiguration = context.configuration.getCurrent();
    assertModelIsEditable(currentConfiguration);
    const model = buildStoredModel(input, currentConfiguration);
    const config = applyAnthropicEndpoint(model.config, currentConfiguration.environment.anthropicEndpoint);
    const failure = await findKeyFailure(config ?? model.config, model.name);
    if (failure) {
      const fieldBySetting = {
        credential: getCredentialField(model.config.provider),
        baseUrl: "connection.baseUrl",
        model: "name",
      };
      const field = failure.setting ? fieldBySetting[failure.setting] : "connection";
      throw createValidationError({ field, message: failure.message });
    }
    await context.configuration.updateSettings(context.viewer.login, () => ({ model, modelKey: null }));
    return loadInstanceResponse(context);
  });
