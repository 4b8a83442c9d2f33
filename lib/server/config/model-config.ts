import { validateHeaderName, validateHeaderValue } from "node:http";
import * as z from "zod";
import {
  type AnthropicEndpoint,
  HOST_LABEL_PATTERN,
  type ModelConfig,
  PROVIDERS,
  type Provider,
  type ProviderEndpoint,
} from "#/lib/adapters/model/config.ts";
import {
  EnvironmentError,
  type EnvironmentVariables,
  httpUrlSchema,
  optionalTextSchema,
  parseVariables,
} from "./variables.ts";

const optionalUrlSchema = httpUrlSchema.optional();
const optionalHostLabelSchema = z
  .string()
  .regex(HOST_LABEL_PATTERN, "must contain only letters, digits and hyphens")
  .optional();
export const optionalHeadersSchema = z
  .string()
  .transform(parseHeaders)
  .pipe(z.record(z.string(), z.string(), 'must have one "Name: value" header on each line'))
  .optional();

const CONFIG_READERS_BY_PROVIDER: Record<Provider, (env: EnvironmentVariables) => ModelConfig | null> = {
  anthropic(env) {
    const apiKey = readText(env, "ANTHROPIC_API_KEY") ?? readText(env, "ANTHROPIC_AUTH_TOKEN");
    return apiKey ? { provider: "anthropic", apiKey, ...readAnthropicEndpoint(env) } : null;
  },
  bedrock(env) {
    const isMantle = Boolean(readText(env, "ANTHROPIC_BEDROCK_MANTLE_BASE_URL"));
    const accessKeyId = readText(env, "AWS_ACCESS_KEY_ID");
    const region =
      readVariable(env, "AWS_REGION", optionalHostLabelSchema) ??
      readVariable(env, "AWS_DEFAULT_REGION", optionalHostLabelSchema);
    return {
      provider: "bedrock",
      region: region ?? throwMissingVariable("AWS_REGION", "bedrock"),
      api: isMantle ? "mantle" : "invoke",
      apiKey: readText(env, "AWS_BEARER_TOKEN_BEDROCK"),
      ...(accessKeyId && {
        accessKey: {
          id: accessKeyId,
          secret:
            readText(env, "AWS_SECRET_ACCESS_KEY") ??
            throwMissingVariable("AWS_SECRET_ACCESS_KEY", "bedrock"),
          sessionToken: readText(env, "AWS_SESSION_TOKEN"),
        },
      }),
      ...readCloudEndpoint(
        env,
        isMantle ? "ANTHROPIC_BEDROCK_MANTLE_BASE_URL" : "ANTHROPIC_BEDROCK_BASE_URL",
      ),
    };
  },
  vertex: (env) => ({
    provider: "vertex",
    region:
      readVariable(env, "CLOUD_ML_REGION", optionalHostLabelSchema) ??
      throwMissingVariable("CLOUD_ML_REGION", "vertex"),
    projectId:
      readText(env, "ANTHROPIC_VERTEX_PROJECT_ID") ??
      throwMissingVariable("ANTHROPIC_VERTEX_PROJECT_ID", "vertex"),
    ...readCloudEndpoint(env, "ANTHROPIC_VERTEX_BASE_URL"),
  }),
  foundry(env) {
    const { baseUrl, headers } = readCloudEndpoint(env, "ANTHROPIC_FOUNDRY_BASE_URL");
    const readResourceName = (): string =>
      readVariable(env, "ANTHROPIC_FOUNDRY_RESOURCE", optionalHostLabelSchema) ??
      throwMissingVariable("ANTHROPIC_FOUNDRY_RESOURCE or ANTHROPIC_FOUNDRY_BASE_URL", "foundry");
    return {
      provider: "foundry",
      apiKey:
        readText(env, "ANTHROPIC_FOUNDRY_API_KEY") ??
        throwMissingVariable("ANTHROPIC_FOUNDRY_API_KEY", "foundry"),
      baseUrl: baseUrl ?? `https://${readResourceName()}.services.ai.azure.com/anthropic`,
      headers,
    };
  },
  openai(env) {
    const apiKey = readText(env, "OPENAI_API_KEY");
    const baseUrl = readVariable(env, "OPENAI_BASE_URL", optionalUrlSchema);
    if (!apiKey && !baseUrl) throwMissingVariable("OPENAI_API_KEY or OPENAI_BASE_URL", "openai");
    return {
      provider: "openai",
      apiKey,
      baseUrl,
      headers: readVariable(env, "OPENAI_CUSTOM_HEADERS", optionalHeadersSchema),
      organizationId: readText(env, "OPENAI_ORG_ID"),
      projectId: readText(env, "OPENAI_PROJECT_ID"),
    };
  },
};

/** Reads only the selected provider's variables. Returns null for Anthropic without a key, which setup can supply. */
export function readModelConfig(env: EnvironmentVariables): ModelConfig | null {
  const providerSchema = z.enum(PROVIDERS, `must be one of ${PROVIDERS.join(", ")}`).default("anthropic");
  return CONFIG_READERS_BY_PROVIDER[readVariable(env, "TRIBUNAL_MODEL_PROVIDER", providerSchema)](env);
}

export function readAnthropicEndpoint(env: EnvironmentVariables): AnthropicEndpoint {
  return {
    baseUrl: readVariable(env, "ANTHROPIC_BASE_URL", optionalUrlSchema),
    headers: readVariable(env, "ANTHROPIC_CUSTOM_HEADERS", optionalHeadersSchema),
    workspaceId: readText(env, "ANTHROPIC_WORKSPACE_ID"),
  };
}

/** ANTHROPIC_CUSTOM_HEADERS can contain a credential, so it is sent only if this provider's URL is the only gateway. */
function readCloudEndpoint(env: EnvironmentVariables, urlVariable: string): ProviderEndpoint {
  const baseUrl = readVariable(env, urlVariable, optionalUrlSchema);
  if (!baseUrl || readText(env, "ANTHROPIC_BASE_URL")) return { baseUrl };
  return { baseUrl, headers: readVariable(env, "ANTHROPIC_CUSTOM_HEADERS", optionalHeadersSchema) };
}

/** Returns null if a line of `text` is not a valid header. */
function parseHeaders(text: string): Record<string, string> | null {
  const headers = new Map<string, string>();
  try {
    for (const line of text.split("\n").filter((line) => line.trim())) {
      const [, name = "", value = ""] = /^([^:]+):(.*)$/.exec(line.trim()) ?? [];
      validateHeaderName(name.trim());
      validateHeaderValue(name.trim(), value);
      headers.set(name.trim().toLowerCase(), value.trim());
    }
  } catch {
    return null;
  }
  return Object.fromEntries(headers);
}

function readVariable<Value>(env: EnvironmentVariables, name: string, schema: z.ZodType<Value>): Value {
  return parseVariables(env, { [name]: schema })[name] as Value;
}

function readText(env: EnvironmentVariables, name: string): string | undefined {
  return readVariable(env, name, optionalTextSchema);
}

function throwMissingVariable(name: string, provider: Provider): never {
  throw new EnvironmentError(`${name} must be set when TRIBUNAL_MODEL_PROVIDER is ${provider}.`);
}
