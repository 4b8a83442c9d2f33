import { expect, onTestFinished, vi } from "vitest";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import { readModelConfig } from "#/lib/server/config/model-config.ts";
import { startModel } from "#/test/fakes/model/index.ts";

export const NO_BACKOFF = { initialMs: 0, maxMs: 0 };

export const buildUserMessage = (content) => ({ role: "user", content });
export const buildTextBlock = (blockText) => ({ type: "text", text: blockText });
export const buildCachedTextBlock = (blockText, ttl?) => ({
  ...buildTextBlock(blockText),
  cache_control: { type: "ephemeral", ttl },
});
export const buildObjectSchema = (properties, requiredKeys = Object.keys(properties)) => ({
  type: "object",
  properties,
  required: requiredKeys,
  additionalProperties: false,
});
export const buildOutputFormat = (schema) => ({ output_config: { format: { type: "json_schema", schema } } });
export const READ_FILE_TOOL = {
  name: "read_file",
  input_schema: buildObjectSchema({ path: { type: "string" } }),
};
export const READ_FILE_REPLY = { toolCalls: [{ name: "read_file", input: { path: "a.ts" } }] };

export const buildModelRequest = (requestFields = {}) => ({
  model: "claude-sonnet-5-6",
  max_tokens: 1000,
  messages: [buildUserMessage("Hello")],
  ...requestFields,
});

/** Starts a fake model that replies with `buildReply`. The returned `callModel` calls it through the adapter. */
export async function connectFakeModel(
  buildReply = () => ({ text: "Hi" }),
  { client: configOverrides = {}, modelOptions = {}, ...options } = {},
) {
  const service = await startModel({ script: buildReply, ...options });
  onTestFinished(service.close);
  const model = createModel(
    { provider: "anthropic", apiKey: service.apiKey, baseUrl: service.url, ...configOverrides },
    modelOptions,
  );
  const callModel = (requestFields = {}, callOverrides = {}) =>
    model(buildModelCall(requestFields, callOverrides));
  return { service, callModel };
}

/** Returns `messages` followed by the response and a result for each of its tool calls. */
export const appendToolResults = (messages, { content }) => [
  ...messages,
  { role: "assistant", content },
  buildUserMessage(
    content
      .filter((block) => block.type === "tool_use")
      .map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: "export {}" })),
  ),
];

/**
 * Starts the fake of `provider`, stubs the environment variables that select it, and reads the configuration from them.
 */
export async function startProvider(
  provider,
  buildReply = () => ({ text: "Hi" }),
  { apiKey, env = {} } = {},
) {
  const service = await startModel({ provider, script: buildReply });
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await service.close();
    expect(service.violations).toEqual([]);
  });
  for (const [name, value] of Object.entries({ ...service.buildEnv(apiKey), ...env }))
    vi.stubEnv(name, value);
  return { service, config: readModelConfig(process.env) };
}

export const buildModelCall = (requestFields = {}, callOverrides = {}) => ({
  id: { part: 1, role: "reviewer", task: "review", attempt: 1, turn: 1 },
  request: buildModelRequest(requestFields),
  signal: new AbortController().signal,
  ...callOverrides,
});
