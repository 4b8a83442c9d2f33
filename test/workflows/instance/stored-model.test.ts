import { expect, test } from "vitest";
import { buildStoredModel } from "#/lib/server/api/routers/instance/build-stored-model.ts";
import { modelInputSchema } from "#/lib/server/api/routers/instance/model-input.ts";
import { toModelResponse } from "#/lib/server/api/routers/instance/view-model.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { readEnvironmentConfig } from "#/lib/server/config/environment-config.ts";
import { resolveConfiguration } from "#/lib/workflows/instance/configuration.ts";
import { describeChanges } from "#/lib/workflows/instance/describe-changes.ts";
import { decryptSettings } from "#/lib/workflows/instance/settings.ts";

// No test in this file sends a request.
const GATEWAY_URL = "https://gateway.example/v1";
const OTHER_URL = "https://other.example";
const CLAUDE_MODEL = "claude-sonnet-5-6";
const ZERO_PRICE = { input: 0, output: 0, cache_read: 0 };
const CONNECTION_SECRETS = { apiKey: "secret-key", headers: { "x-token": "secret-header" } };
const OPENAI_CONNECTION = { provider: "openai", baseUrl: GATEWAY_URL };
const STORED_MODEL = {
  config: { ...OPENAI_CONNECTION, ...CONNECTION_SECRETS },
  name: "coder",
  prices: { coder: ZERO_PRICE },
};
const VERTEX_CONNECTION = { provider: "vertex", region: "global", projectId: "shop" };

function buildConfiguration(settings = {}, env = {}, policy = {}) {
  const environment = { ...readEnvironmentConfig(readEnvironment(env), "http://localhost"), policy };
  return resolveConfiguration(environment, { ...decryptSettings(null, null), ...settings });
}

function applyModelInput(input, configuration = buildConfiguration({ model: STORED_MODEL })) {
  return buildStoredModel(modelInputSchema.parse({ name: CLAUDE_MODEL, ...input }), configuration);
}

test.each([
  ["connection.apiKey", { connection: { ...OPENAI_CONNECTION, baseUrl: OTHER_URL }, keepSecrets: true }],
  ["connection.apiKey", { connection: { provider: "openai" }, keepSecrets: true }],
  ["connection.apiKey", { connection: { ...OPENAI_CONNECTION, provider: "foundry" }, keepSecrets: true }],
  [
    "connection.headers",
    { connection: { ...OPENAI_CONNECTION, baseUrl: OTHER_URL, apiKey: "new" }, keepSecrets: true },
  ],
  ["connection.apiKey", { connection: { provider: "anthropic" } }],
  ["connection.apiKey", { connection: { provider: "bedrock", region: "us-east-1", baseUrl: OTHER_URL } }],
  ["connection.credentialsJson", { connection: { ...VERTEX_CONNECTION, baseUrl: OTHER_URL } }],
  ["price", { connection: OPENAI_CONNECTION, name: "unknown" }],
])("the field %s is rejected in the input %j", (field, input) => {
  expect(() => applyModelInput(input)).toThrow(`${field}: `);
});

test.each([
  { ...OPENAI_CONNECTION, baseUrl: "https://user:secret@gateway.example" },
  { ...OPENAI_CONNECTION, baseUrl: "https://gateway.example/?key=secret" },
  { ...OPENAI_CONNECTION, baseUrl: "file:///secret" },
  { ...OPENAI_CONNECTION, headers: "secret" },
  { provider: "bedrock", region: "other.example/" },
  {
    ...VERTEX_CONNECTION,
    credentialsJson: '{"type":"external_account","credential_source":{"file":"/secret"}}',
  },
])("the connection %j is invalid, and its error message contains no input value", (connection) => {
  const { error } = modelInputSchema.safeParse({ connection, name: CLAUDE_MODEL });
  expect(error.issues).toHaveLength(1);
  expect(error.message).not.toContain("secret");
});

test("secrets and prices are retained only for the same endpoint", () => {
  expect(applyModelInput({ connection: OPENAI_CONNECTION, keepSecrets: true })).toEqual({
    ...STORED_MODEL,
    name: CLAUDE_MODEL,
  });
  expect(applyModelInput({ connection: OPENAI_CONNECTION }).config).toEqual(OPENAI_CONNECTION);
  const connection = { ...OPENAI_CONNECTION, baseUrl: OTHER_URL };
  expect(applyModelInput({ connection })).toEqual({ config: connection, name: CLAUDE_MODEL, prices: {} });
});

test("a model key stored by release 0.1 is used, and is retained only for its own endpoint", () => {
  const configuration = buildConfiguration({ modelKey: "old-key" });
  expect(configuration.model).toEqual({ provider: "anthropic", apiKey: "old-key" });
  const connection = { provider: "anthropic", workspaceId: "wrkspc_1" };
  expect(applyModelInput({ connection, keepSecrets: true }, configuration).config.apiKey).toBe("old-key");
  expect(() =>
    applyModelInput({ connection: { ...connection, baseUrl: OTHER_URL }, keepSecrets: true }, configuration),
  ).toThrow("must be entered again");
});

test("the environment and the policy file take precedence over the stored model", () => {
  const settings = { model: STORED_MODEL };
  expect(buildConfiguration(settings).policy).toEqual({
    model: "coder",
    model_prices: { coder: ZERO_PRICE },
  });
  const { model, policy } = buildConfiguration(settings, { ANTHROPIC_API_KEY: "key" });
  expect([model, policy]).toEqual([{ provider: "anthropic", apiKey: "key" }, {}]);
  const configuration = buildConfiguration(
    settings,
    {},
    { model: "other", model_prices: { other: ZERO_PRICE } },
  );
  expect(configuration.policy).toEqual({
    model: "other",
    model_prices: { coder: ZERO_PRICE, other: ZERO_PRICE },
  });
  expect(() => applyModelInput({ connection: OPENAI_CONNECTION }, configuration)).toThrow(
    "name: must be other",
  );
});

test("a stored key and the environment's headers are never sent to each other's endpoint", () => {
  const config = { provider: "anthropic", apiKey: "key", baseUrl: GATEWAY_URL };
  const resolveModel = (env) =>
    buildConfiguration({ model: { ...STORED_MODEL, config } }, { ANTHROPIC_CUSTOM_HEADERS: "a: b", ...env })
      .model;
  expect(resolveModel({ ANTHROPIC_BASE_URL: OTHER_URL })).toBeNull();
  expect(resolveModel({})).toEqual(config);
  expect(resolveModel({ ANTHROPIC_BASE_URL: GATEWAY_URL })).toEqual({ ...config, headers: { a: "b" } });
});

test("the audit log and the API describe the provider without its secrets", () => {
  const configuration = buildConfiguration({ model: STORED_MODEL });
  expect(
    describeChanges(buildConfiguration({ modelKey: "old-key" }).storedSettings, configuration.storedSettings),
  ).toEqual([
    `set the model provider to OpenAI-compatible (baseUrl ${GATEWAY_URL})`,
    "set the model credential",
    "set the model provider's headers",
    "set the default model to coder",
    "set the price of coder to input 0, output 0, cache_read 0",
  ]);
  const response = toModelResponse(configuration);
  expect(response.connection).toEqual({
    ...OPENAI_CONNECTION,
    hasCredential: true,
    headerNames: ["x-token"],
  });
  expect(JSON.stringify(response)).not.toContain("secret");
});
