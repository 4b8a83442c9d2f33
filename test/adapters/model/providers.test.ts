import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { classifyFailure } from "#/lib/adapters/model/classify-failure.ts";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import { normalizeModelId, toProviderModelId } from "#/lib/adapters/model/model-id.ts";
import { PROTOCOL_BY_PROVIDER } from "#/test/fakes/model/providers/index.ts";
import {
  buildModelCall,
  buildObjectSchema,
  buildOutputFormat,
  connectFakeModel,
  startProvider,
} from "./fixtures.ts";

const buildProviderCall = (provider) => buildModelCall(provider === "openai" ? { model: "local-coder" } : {});

test.each([
  ["claude-sonnet-5-6", "claude-sonnet-5-6"],
  ["claude-haiku-4-5-20251001", "claude-haiku-4-5"],
  ["claude-haiku-4-5@20251001", "claude-haiku-4-5"],
  ["anthropic.claude-opus-5-6", "claude-opus-5-6"],
  ["us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5"],
  ["arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-opus-5-6-v1", "claude-opus-5-6"],
  ["anthropic/claude-sonnet-5.6", "claude-sonnet-5-6"],
  ["qwen3.5-coder:30b", "qwen3.5-coder:30b"],
  ["a/claude-opus-5-6,a/claude-haiku-4-5", "a/claude-opus-5-6,a/claude-haiku-4-5"],
])("the id %s is normalized to %s", (id, expectedId) => {
  expect(normalizeModelId(id)).toBe(expectedId);
});

test.each([
  [{ provider: "bedrock", region: "us-east-1" }, "claude-sonnet-5-6", "us.anthropic.claude-sonnet-5-6"],
  [
    { provider: "bedrock", region: "us-gov-west-1" },
    "claude-sonnet-5-6",
    "us-gov.anthropic.claude-sonnet-5-6",
  ],
  [{ provider: "bedrock", region: "sa-east-1" }, "claude-sonnet-5-6", "anthropic.claude-sonnet-5-6"],
  [
    { provider: "bedrock", region: "eu-west-1" },
    "global.anthropic.claude-opus-5-6",
    "global.anthropic.claude-opus-5-6",
  ],
  [{ provider: "vertex" }, "claude-opus-5-6@20270101", "claude-opus-5-6@20270101"],
  [{ provider: "foundry" }, "claude-haiku-4-5", "claude-haiku-4-5"],
])("with %j, %s is sent as %s", (config, model, expectedId) => {
  expect(toProviderModelId(config, model)).toBe(expectedId);
});

test.each([
  [{ status: 400, code: "inference_geo_required" }, "fatal", /default inference region/],
  [{ status: 400, code: "invalid_request_error" }, "fatal", /ANTHROPIC_WORKSPACE_ID/],
  [{ status: 400, code: "context_length_exceeded" }, "fatal", /too long/],
  [{ status: 403, code: "ExpiredTokenException" }, "fatal", /was refused/],
  [{ status: 403, code: "AccessDeniedException" }, "fatal", /permissions/],
  [{ status: 429, code: "insufficient_quota" }, "quota", /out of credit/],
  [{ status: 429, code: "ramp_limit_exceeded" }, "transient", /rate-limited/],
  [{ status: 429, headers: new Headers({ "retry-after-ms": "900000" }) }, "quota", /rate limit/],
])(
  "the error message for %j depends on its code, not on its text",
  (failure, expectedKind, expectedMessagePattern) => {
    const failureContext = { config: { provider: "anthropic" }, model: "m", secrets: [] };
    expect(classifyFailure({ source: "response", detail: "?", ...failure }, failureContext)).toMatchObject({
      kind: expectedKind,
      message: expect.stringMatching(expectedMessagePattern),
    });
  },
);

describe("credentials", () => {
  const OTHER_CREDENTIALS = {
    ANTHROPIC_API_KEY: "unrelated-1",
    ANTHROPIC_AUTH_TOKEN: "unrelated-2",
    ANTHROPIC_WORKSPACE_ID: "unrelated-3",
    ANTHROPIC_CUSTOM_HEADERS: "x-gateway-key: unrelated-4",
    ANTHROPIC_FOUNDRY_API_KEY: "unrelated-5",
    ANTHROPIC_FOUNDRY_RESOURCE: "unrelated-6",
    AWS_BEARER_TOKEN_BEDROCK: "unrelated-7",
    OPENAI_API_KEY: "unrelated-8",
    OPENAI_ADMIN_KEY: "unrelated-9",
    OPENAI_ORG_ID: "unrelated-10",
    OPENAI_CUSTOM_HEADERS: "x-gateway-key: unrelated-11",
  };

  test.each(Object.keys(PROTOCOL_BY_PROVIDER))(
    "the %s SDK sends no environment variable that is absent from its configuration",
    async (provider) => {
      const { service, config } = await startProvider(provider);
      for (const [name, value] of Object.entries(OTHER_CREDENTIALS)) vi.stubEnv(name, value);

      await createModel(config)(buildProviderCall(provider));
      expect(JSON.stringify(service.requestHeaders)).not.toContain("unrelated");
    },
  );

  test.each([
    ["bedrock", "No AWS credential was found. Set AWS_BEARER_TOKEN_BEDROCK"],
    ["vertex", "No Google credential was found. Set GOOGLE_APPLICATION_CREDENTIALS"],
  ])("an empty credential chain of %s is fatal, and nothing is sent", async (provider, expectedMessage) => {
    const missingFile = "/nonexistent/credentials";
    const env = {
      AWS_ACCESS_KEY_ID: "",
      AWS_SHARED_CREDENTIALS_FILE: missingFile,
      AWS_CONFIG_FILE: missingFile,
    };
    const { service, config } = await startProvider(provider, undefined, {
      env: { ...env, GOOGLE_APPLICATION_CREDENTIALS: missingFile },
    });
    expect(process.env).toMatchObject({
      AWS_EC2_METADATA_DISABLED: "true",
      METADATA_SERVER_DETECTION: "none",
    });

    await expect(createModel(config)(buildModelCall())).rejects.toMatchObject({
      kind: "fatal",
      message: expect.stringContaining(expectedMessage),
    });
    expect(service.requestHeaders).toEqual([]);
  });

  test("a Bedrock API key replaces the signature", async () => {
    const { service, config } = await startProvider("bedrock");
    await createModel({ ...config, apiKey: service.apiKey })(buildModelCall());
    expect(service.requestHeaders).toMatchObject([{ authorization: `Bearer ${service.apiKey}` }]);
  });

  test("a token that the SDK fetched is redacted from an error", async () => {
    const { service, config } = await startProvider("vertex", () => ({
      error: { status: 403, type: "permission_error", message: service.requestHeaders.at(-1).authorization },
    }));
    await expect(createModel(config)(buildModelCall())).rejects.toThrow("Bearer [key]");
  });

  test("a redirect is not followed", async () => {
    const { service, config } = await startProvider("foundry");
    const server = createServer((request, response) =>
      response.writeHead(307, { location: service.url + request.url }).end(),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server[Symbol.asyncDispose]());
    const model = createModel({ ...config, baseUrl: `http://127.0.0.1:${server.address().port}/anthropic` });

    await expect(model(buildModelCall())).rejects.toMatchObject({
      kind: "fatal",
      message: expect.stringContaining("redirect"),
    });
    expect(service.requestHeaders).toEqual([]);
  });
});

test.each(["/", "/v1", "/v1/", "/v1/messages"])(
  "a gateway whose URL ends in %s gets the workspace id and the custom headers",
  async (suffix) => {
    const env = { ANTHROPIC_WORKSPACE_ID: "wrkspc_1", ANTHROPIC_CUSTOM_HEADERS: "X-Team: a:b\nX-Other: 2" };
    const { service, config } = await startProvider("anthropic", undefined, { env });

    await createModel({ ...config, baseUrl: service.url + suffix })(buildModelCall());
    expect(service.requestHeaders).toMatchObject([
      { "anthropic-workspace-id": "wrkspc_1", "x-team": "a:b", "x-other": "2" },
    ]);
  },
);

test("a rejected request is retried once without its schema, which stays disabled only if the retry succeeds", async () => {
  const rejection = { error: { status: 400, type: "invalid_request_error", message: "Nicht unterstützt" } };
  const onSchemaRejected = vi.fn();
  const { service, callModel } = await connectFakeModel(() => rejection, {
    modelOptions: { onSchemaRejected },
  });
  const requestFields = buildOutputFormat(buildObjectSchema({ ok: { type: "boolean" } }));

  await expect(callModel(requestFields)).rejects.toMatchObject({ kind: "fatal" });
  expect(onSchemaRejected).not.toHaveBeenCalled();
  service.script = ({ output_config }) => (output_config ? rejection : { text: "{}" });
  await callModel(requestFields);
  await callModel(requestFields);

  expect(service.calls.map(({ request }) => Boolean(request.output_config))).toEqual([
    true,
    false,
    true,
    false,
    false,
  ]);
  expect(onSchemaRejected.mock.calls).toMatchObject([
    [{ reason: expect.stringContaining("Nicht unterstützt") }],
  ]);
});
