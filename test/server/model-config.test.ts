import { expect, test } from "vitest";
import { listModelSecrets } from "#/lib/adapters/model/config.ts";
import { readModelConfig } from "#/lib/server/config/model-config.ts";

const BEDROCK_ENV = { TRIBUNAL_MODEL_PROVIDER: "bedrock", AWS_REGION: "eu-west-1" };
const FOUNDRY_ENV = { TRIBUNAL_MODEL_PROVIDER: "foundry", ANTHROPIC_FOUNDRY_API_KEY: "key" };
const CUSTOM_HEADERS_ENV = { ANTHROPIC_CUSTOM_HEADERS: "Authorization: Bearer gateway-secret" };
const GATEWAY_URL = "http://127.0.0.1:1";

test.each([
  [{ TRIBUNAL_MODEL_PROVIDER: "azure" }, "TRIBUNAL_MODEL_PROVIDER must be one of anthropic, bedrock,"],
  [{ TRIBUNAL_MODEL_PROVIDER: "bedrock" }, "AWS_REGION must be set"],
  [{ ...BEDROCK_ENV, AWS_REGION: "other.example/" }, "AWS_REGION must contain only"],
  [{ ...BEDROCK_ENV, AWS_ACCESS_KEY_ID: "id" }, "AWS_SECRET_ACCESS_KEY must be set"],
  [{ TRIBUNAL_MODEL_PROVIDER: "vertex" }, "CLOUD_ML_REGION must be set"],
  [
    { TRIBUNAL_MODEL_PROVIDER: "vertex", CLOUD_ML_REGION: "global" },
    "ANTHROPIC_VERTEX_PROJECT_ID must be set",
  ],
  [{ TRIBUNAL_MODEL_PROVIDER: "foundry", ANTHROPIC_API_KEY: "key" }, "ANTHROPIC_FOUNDRY_API_KEY must be set"],
  [FOUNDRY_ENV, "ANTHROPIC_FOUNDRY_RESOURCE or ANTHROPIC_FOUNDRY_BASE_URL must be set"],
  [
    { TRIBUNAL_MODEL_PROVIDER: "openai", ANTHROPIC_API_KEY: "key" },
    "OPENAI_API_KEY or OPENAI_BASE_URL must be set",
  ],
  [
    { ANTHROPIC_API_KEY: "key", ANTHROPIC_CUSTOM_HEADERS: "secret" },
    "ANTHROPIC_CUSTOM_HEADERS must have one",
  ],
])("the environment %j throws a one-line error that names the variable", (env, expectedPrefix) => {
  expect(() => readModelConfig(env)).toThrow(new RegExp(`^${expectedPrefix}(?!.*secret).*$`));
});

test.each([
  [{ OPENAI_API_KEY: "key", AWS_REGION: "eu-west-1" }, null],
  [{ ANTHROPIC_AUTH_TOKEN: "token" }, { provider: "anthropic", apiKey: "token" }],
  [
    { ANTHROPIC_AUTH_TOKEN: "token", ANTHROPIC_API_KEY: "key" },
    { provider: "anthropic", apiKey: "key" },
  ],
  [
    { ...FOUNDRY_ENV, ANTHROPIC_FOUNDRY_RESOURCE: "team" },
    { provider: "foundry", apiKey: "key", baseUrl: "https://team.services.ai.azure.com/anthropic" },
  ],
  [
    {
      TRIBUNAL_MODEL_PROVIDER: "openai",
      OPENAI_BASE_URL: GATEWAY_URL,
      ANTHROPIC_API_KEY: "key",
      ...CUSTOM_HEADERS_ENV,
    },
    { provider: "openai", baseUrl: GATEWAY_URL },
  ],
])("the environment %j is parsed as %j", (env, expectedConfig) => {
  expect(readModelConfig(env)).toEqual(expectedConfig);
});

test.each([
  [{}, []],
  [{ ANTHROPIC_BEDROCK_BASE_URL: GATEWAY_URL, ANTHROPIC_BASE_URL: GATEWAY_URL }, []],
  [{ ANTHROPIC_BEDROCK_BASE_URL: GATEWAY_URL }, ["Bearer gateway-secret", "gateway-secret"]],
])("with %j, the Bedrock configuration has the header secrets %j", (env, expectedSecrets) => {
  expect(listModelSecrets(readModelConfig({ ...BEDROCK_ENV, ...CUSTOM_HEADERS_ENV, ...env }))).toEqual(
    expectedSecrets,
  );
});
