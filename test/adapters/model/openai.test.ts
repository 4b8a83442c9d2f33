import { expect, test, vi } from "vitest";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import {
  appendChunk,
  createChatOutput,
  toModelResponse,
  toUsage,
} from "#/lib/adapters/model/openai/chat-output.ts";
import { buildChatRequest } from "#/lib/adapters/model/openai/chat-request.ts";
import { streamChatResponse } from "#/lib/adapters/model/openai/stream-response.ts";
import {
  buildModelCall,
  buildObjectSchema,
  buildOutputFormat,
  buildUserMessage,
  READ_FILE_TOOL,
  startProvider,
} from "./fixtures.ts";

const OUTPUT_SCHEMA = buildObjectSchema({ ok: { type: "boolean" } });
const buildChunk = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const buildToolCall = (id, argumentsJson) => ({
  id,
  function: { name: "read_file", arguments: argumentsJson },
});

test("a local server needs no key and no /v1, and an idle stream times out", async () => {
  const { service } = await startProvider("openai");
  service.apiKey = "";
  const config = { provider: "openai", baseUrl: service.url };
  const call = buildModelCall({ model: "local-coder" });
  expect(await createModel(config)(call)).toMatchObject({
    content: [{ text: "Hi" }],
    stopReason: "end_turn",
  });
  await createModel({ ...config, baseUrl: `${service.url}/v1/chat/completions` })(call);
  expect(service.calls).toHaveLength(2);

  service.script = () => ({ hang: true });
  await expect(createModel(config, { idleTimeoutMs: 200 })(call)).rejects.toThrow("timed out");
});

test("a parameter that the server names in its error is dropped from later requests", async () => {
  const replies = [
    { error: { status: 400, type: "unsupported_parameter", message: "max_tokens is not supported" } },
  ];
  const { service, config } = await startProvider("openai", () => replies.shift() ?? { text: "Hi" });
  const model = createModel(config);

  await model(buildModelCall({ model: "local-coder" }));
  await model(buildModelCall({ model: "local-coder" }));
  // This model's server ignores `max_completion_tokens`.
  expect(service.calls.map(({ request }) => request.max_tokens)).toEqual([1000, 128_000, 128_000]);
});

test.each([
  ["gpt-6-sol", 1, { hasGrammar: true, isInPrompt: false }],
  ["local-coder", 1, { hasGrammar: false, isInPrompt: true }],
  ["local-coder", 2, { hasGrammar: true, isInPrompt: true }],
])("%s in attempt %i gets the schema as %j", (model, attempt, expected) => {
  const call = buildModelCall(
    { model, tools: [READ_FILE_TOOL], ...buildOutputFormat(OUTPUT_SCHEMA) },
    { id: { attempt } },
  );
  const { response_format, messages } = buildChatRequest(call, []);
  expect({
    hasGrammar: Boolean(response_format),
    isInPrompt: String(messages[0].content).includes(JSON.stringify(OUTPUT_SCHEMA)),
  }).toEqual(expected);
});

test.each([
  ["a refusal field", [buildChunk({ refusal: "No." }, "stop")], { stopReason: "refusal" }],
  ["a length limit", [buildChunk({ content: "{}" }, "length")], { stopReason: "max_tokens" }],
  ["an unknown finish reason", [buildChunk({ content: "{}" }, "error")], { stopReason: "error" }],
  [
    "inline thinking",
    [buildChunk({ content: "<think>{\n</think>\n{}" }, "stop")],
    { content: [{ text: "{}" }] },
  ],
  [
    "complete tool calls without an index",
    [buildChunk({ tool_calls: [buildToolCall("a", '{"path":"a"}'), buildToolCall("b", "{")] }, "stop")],
    { stopReason: "tool_use", content: [{ input: { path: "a" } }, { input: { invalid_json: "{" } }] },
  ],
])("a response with %s is converted", (_name, chunks, expected) => {
  const chatOutput = createChatOutput();
  for (const chunk of chunks) appendChunk(chatOutput, chunk);
  expect(toModelResponse(chatOutput, {})).toMatchObject(expected);
});

test("reasoning tokens that only total_tokens includes are billed as output", () => {
  expect(toUsage({ prompt_tokens: 100, completion_tokens: 5, total_tokens: 905 }).output).toBe(805);
});

test("cached tokens are subtracted from the input, and no cache write is assumed", () => {
  const usage = { prompt_tokens: 100, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 80 } };
  expect(toUsage(usage)).toEqual({ input: 20, output: 5, cacheRead: 80, cacheWrite: 0 });
});

/** Streams `chunks` in response to a prompt of 100,000 characters. */
function streamChunks(chunks, onInterrupted = vi.fn()) {
  const client = { timeout: 60_000, chat: { completions: { create: async () => chunks } } };
  const call = buildModelCall({ messages: [buildUserMessage("word ".repeat(20_000))] }, { onInterrupted });
  return streamChatResponse(client, buildChatRequest(call, []), call);
}

test("a response to a truncated prompt is charged and is not used", async () => {
  const onInterrupted = vi.fn();
  const chunks = [
    buildChunk({ content: "{}" }, "stop"),
    { usage: { prompt_tokens: 4096, completion_tokens: 1 } },
  ];
  await expect(streamChunks(chunks, onInterrupted)).rejects.toThrow("read only 4096 tokens");
  expect(onInterrupted.mock.calls).toMatchObject([[{ input: 4096 }]]);
});

test("a response without usage is charged an estimate, and one without a finish reason is an error", async () => {
  const { usage } = await streamChunks([buildChunk({ content: "{}" }, "stop")]);
  expect(usage.cacheWrite).toBeGreaterThan(25_000);
  await expect(streamChunks([buildChunk({ content: "{}" })])).rejects.toThrow("without a finish_reason");
});
