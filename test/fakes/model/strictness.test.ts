import Anthropic from "@anthropic-ai/sdk";
import { describe, expect, test } from "vitest";
import {
  appendToolResults,
  buildCachedTextBlock,
  buildModelRequest,
  buildObjectSchema,
  buildOutputFormat,
  buildTextBlock,
  buildUserMessage,
  connectFakeModel,
  READ_FILE_REPLY,
  READ_FILE_TOOL,
} from "#/test/adapters/model/fixtures.ts";

const STRING_SCHEMA = { type: "string" };
const buildProperties = (propertyCount, schema) =>
  Object.fromEntries(Array.from({ length: propertyCount }, (_, index) => [`p${index}`, schema]));
const toolUseMessage = {
  role: "assistant",
  content: [{ type: "tool_use", id: "t1", name: "read_file", input: {} }],
};
const toolResult = { type: "tool_result", tool_use_id: "t1", content: "ok" };

async function connectSdk(script?) {
  const { service } = await connectFakeModel(script);
  const sdk = new Anthropic({
    apiKey: service.apiKey,
    baseURL: service.url,
    maxRetries: 0,
    openTelemetry: false,
  });
  return {
    service,
    createMessage: (fields?, options?) => sdk.messages.create(buildModelRequest(fields), options),
  };
}

test("the fake responds to a non-streaming request", async () => {
  const { createMessage } = await connectSdk(() => ({ refusal: true }));
  expect(await createMessage()).toMatchObject({
    content: [],
    stop_reason: "refusal",
    stop_details: { category: "cyber" },
  });
});

test.each([
  ["surprise", { surprise: 1 }],
  ["temperature", { temperature: 0 }],
  ["max_tokens", { max_tokens: 0 }],
  ["prefill", { messages: [buildUserMessage("Hi"), { role: "assistant", content: "{" }] }],
  ["forced tool use", { tools: [READ_FILE_TOOL], tool_choice: { type: "any" } }],
  ["thinking", { thinking: { type: "disabled" } }],
  ["thinking", { thinking: { type: "enabled", budget_tokens: 2000 } }],
  ["effort", { model: "claude-haiku-4-5", output_config: { effort: "low" } }],
  ["non-whitespace", { messages: [buildUserMessage([buildTextBlock("")])] }],
  ["lone surrogate", { messages: [buildUserMessage("\ud83d")] }],
  ["names must be unique", { tools: [READ_FILE_TOOL, READ_FILE_TOOL] }],
  [
    "expected [t1], found []",
    { messages: [buildUserMessage("Hi"), toolUseMessage, buildUserMessage("Go on")] },
  ],
  ["expected [], found [t1]", { messages: [buildUserMessage([toolResult])] }],
  [
    "before any text",
    {
      messages: [
        buildUserMessage("Hi"),
        toolUseMessage,
        buildUserMessage([buildTextBlock("Here"), toolResult]),
      ],
    },
  ],
  [
    "At most 4",
    {
      system: [..."abcd"].map((letter) => buildCachedTextBlock(letter)),
      cache_control: { type: "ephemeral" },
    },
  ],
  ["1h breakpoint", { system: [buildCachedTextBlock("a"), buildCachedTextBlock("b", "1h")] }],
  ["prompt is too long", { model: "claude-haiku-4-5", messages: [buildUserMessage("x".repeat(800_004))] }],
  ["maximum size", { messages: [buildUserMessage("x".repeat(32_000_000))] }],
  ["minimum not supported", buildOutputFormat(buildObjectSchema({ line: { type: "integer", minimum: 1 } }))],
  ["oneOf not supported", buildOutputFormat(buildObjectSchema({ kind: { oneOf: [STRING_SCHEMA] } }))],
  ["only annotations", buildOutputFormat({ type: "object", anyOf: [buildObjectSchema({})] })],
  [
    "minItems",
    buildOutputFormat(buildObjectSchema({ list: { type: "array", items: STRING_SCHEMA, minItems: 2 } })),
  ],
  ["additionalProperties", buildOutputFormat({ type: "object" })],
  ["recursive", buildOutputFormat(buildObjectSchema({ child: { $ref: "#" } }))],
  ["25 optional", buildOutputFormat(buildObjectSchema(buildProperties(25, STRING_SCHEMA), []))],
  ["17 union-typed", buildOutputFormat(buildObjectSchema(buildProperties(17, { type: ["string", "null"] })))],
  [
    "maxLength",
    {
      tools: [
        {
          name: "grep",
          strict: true,
          input_schema: buildObjectSchema({ q: { ...STRING_SCHEMA, maxLength: 9 } }),
        },
      ],
    },
  ],
])("the fake rejects a request with the message: %s", async (expectedMessage, fields) => {
  const { service, createMessage } = await connectSdk();
  await expect(createMessage(fields)).rejects.toThrow(expectedMessage);
  expect(service.violations).toEqual([expect.stringContaining(expectedMessage)]);
  expect(service.calls).toEqual([]);
});

test("the fake rejects a request without an API version", async () => {
  const { createMessage } = await connectSdk();
  await expect(createMessage({}, { headers: { "anthropic-version": null } })).rejects.toThrow(
    "anthropic-version",
  );
});

test("the fake accepts a schema at the limits, and maxLength on a non-strict tool", async () => {
  const { createMessage } = await connectSdk();
  const schema = buildObjectSchema(
    {
      ...buildProperties(24, STRING_SCHEMA),
      ...buildProperties(16, { anyOf: [STRING_SCHEMA, { type: "null" }] }),
    },
    [],
  );
  const tools = [
    { name: "grep", input_schema: buildObjectSchema({ q: { ...STRING_SCHEMA, maxLength: 9 } }) },
  ];
  expect(await createMessage({ tools, ...buildOutputFormat(schema) })).toMatchObject({
    stop_reason: "end_turn",
  });
});

describe("a thinking block", () => {
  async function runFirstTurn() {
    const { callModel } = await connectFakeModel(() => READ_FILE_REPLY);
    const firstRequest = { system: "Review", tools: [READ_FILE_TOOL], messages: [buildUserMessage("Hello")] };
    return {
      callModel,
      nextRequest: {
        ...firstRequest,
        messages: appendToolResults(firstRequest.messages, await callModel(firstRequest)),
      },
    };
  }

  test.each([
    ["the system text changes", (nextRequest) => Object.assign(nextRequest, { system: "Judge" })],
    [
      "the tools change",
      (nextRequest) => Object.assign(nextRequest, { tools: [{ ...READ_FILE_TOOL, description: "Reads" }] }),
    ],
    [
      "an earlier message changes",
      (nextRequest) => Object.assign(nextRequest.messages[0], buildUserMessage("Hullo")),
    ],
    [
      "its text changes",
      (nextRequest) => Object.assign(nextRequest.messages[1].content[0], { thinking: "Hm" }),
    ],
    ["it is omitted", (nextRequest) => nextRequest.messages[1].content.shift()],
  ])("causes the request to be rejected when %s", async (_description, mutateRequest) => {
    const { callModel, nextRequest } = await runFirstTurn();
    mutateRequest(nextRequest);
    await expect(callModel(nextRequest)).rejects.toThrow("thinking block");
  });

  test("stays valid when a breakpoint moves, and after a restart of the service", async () => {
    const { nextRequest } = await runFirstTurn();
    const { callModel } = await connectFakeModel();
    expect(await callModel({ ...nextRequest, system: [buildCachedTextBlock("Review")] })).toMatchObject({
      stopReason: "end_turn",
    });
  });
});

test.each([
  ["does not match the output schema", () => ({ json: { ok: "yes" } })],
  ["does not match the schema of read_file", () => ({ toolCalls: [{ name: "read_file", input: {} }] })],
  ["no tool named run", () => ({ toolCalls: [{ name: "run", input: {} }] })],
  ["must have one of the keys", () => undefined],
  ["Broken", () => Promise.reject(new Error("Broken"))],
])("a script error is reported: %s", async (expectedViolation, script) => {
  const { service, callModel } = await connectFakeModel(script);
  const pendingResponse = callModel({
    tools: [READ_FILE_TOOL],
    ...buildOutputFormat(buildObjectSchema({ ok: { type: "boolean" } })),
  });
  await expect(pendingResponse).rejects.toMatchObject({ kind: "fatal" });
  expect(service.violations).toEqual([expect.stringContaining(expectedViolation)]);
});

test("a script can make an invalid tool call deliberately", async () => {
  const { callModel } = await connectFakeModel(() => ({
    toolCalls: [{ name: "run", input: {} }],
    unchecked: true,
  }));
  expect((await callModel({ tools: [READ_FILE_TOOL] })).content[1]).toMatchObject({ name: "run" });
});
