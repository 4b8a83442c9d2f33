import * as z from "zod";
import { PROVIDERS } from "#/lib/adapters/model/config.ts";
import { KNOWN_MODELS } from "#/lib/adapters/model/prices.ts";
import { priceSchema } from "#/lib/domain/policy/operator-keys.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import {
  type Configuration,
  getSettingSource,
  mergeInstancePolicy,
} from "#/lib/workflows/instance/configuration.ts";
import { getPublicFields, hasCredential } from "#/lib/workflows/instance/model/describe-model.ts";
import { settingSourceSchema } from "./schemas.ts";

const optionalTextSchema = z.string().optional();

/** Contains no credential and no header value. */
export const modelResponseSchema = z.object({
  name: z.string(),
  source: settingSourceSchema,
  connection: z
    .object({
      provider: z.enum(PROVIDERS),
      baseUrl: optionalTextSchema,
      region: optionalTextSchema,
      projectId: optionalTextSchema,
      workspaceId: optionalTextSchema,
      hasCredential: z.boolean(),
      headerNames: z.array(z.string()),
    })
    .nullable(),
  price: priceSchema
    .nullable()
    .describe("The configured price of `name`. Null if the built-in price applies"),
  pricedModels: z
    .array(z.string())
    .describe("Models with a price that is built in or in TRIBUNAL_POLICY_FILE"),
  isNameFixed: z.boolean().describe("Whether TRIBUNAL_POLICY_FILE sets `name`"),
  isAnthropicUrlFixed: z.boolean().describe("Whether ANTHROPIC_BASE_URL is set"),
});

export function toModelResponse({
  environment,
  storedSettings,
  model: config,
}: Configuration): z.infer<typeof modelResponseSchema> {
  const policy = mergeInstancePolicy(environment, storedSettings);
  const name = policy.model ?? DEFAULT_POLICY.model;
  return {
    name,
    source: getSettingSource(environment.model, config),
    connection: config && {
      provider: config.provider,
      ...getPublicFields(config),
      hasCredential: hasCredential(config),
      headerNames: Object.keys(config.headers ?? {}),
    },
    price: new Map(Object.entries(policy.model_prices ?? {})).get(name) ?? null,
    pricedModels: [...new Set([...KNOWN_MODELS, ...Object.keys(environment.policy.model_prices ?? {})])],
    isNameFixed: Boolean(environment.policy.model),
    isAnthropicUrlFixed: Boolean(environment.anthropicEndpoint.baseUrl),
  };
}
