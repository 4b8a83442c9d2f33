import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import { estimateOutputTokens } from "#/lib/adapters/model/estimate-usage.ts";
import {
  appendToolResults,
  buildCachedTextBlock,
  buildObjectSchema,
  buildOutputFormat,
  buildUserMessage,
  connectFakeModel,
  READ_FILE_REPLY,
  READ_FILE_TOOL,
} from "./fixtures.ts";

const NOW_MS = Date.parse("2030-01-01T00:00:00Z");
const HOUR_SECONDS = 3600;

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe("a response", () => {
  test("has its content, stop reason and usage, and reports its start once", async () => {
    const { service, callModel } = await connectFakeModel(() => ({ json: { ok: true } }));
    const onStart = vi.fn();
    const modelResponse = await callModel(
      {
        ...buildOutputFormat(buildObjectSchema({ ok: { type: "boolean" } })),
        system: [buildCachedTextBlock("x".repeat(4000))],
      },
      { onStart },
    );

    expect(modelResponse).toMatchObject({
      content: [{ type: "thinking" }, { text: '{"ok":true}' }],
      stopReason: "end_turn",
    });
    expect(modelResponse.usage).toEqual(service.calls[0].usage);
    expect(modelResponse.usage.cacheWrite).toBeGreaterThan(1000);
    expect(onStart.mock.calls).toEqual([[{ ...modelResponse.usage, output: 0 }]]);
  });

  test("can be stored as JSON and sent back", async () => {
    const { service, callModel } = await connectFakeModel(() => READ_FILE_REPLY);
    let messages = [buildUserMessage("Read it")];
    for (let turn = 0; turn < 3; turn++) {
      messages = appendToolResults(
        messages,
        JSON.parse(JSON.stringify(await callModel({ tools: [READ_FILE_TOOL], messages }))),
      );
    }
    expect(messages[5].content[1]).toMatchObject({ name: "read_file", input: { path: "a.ts" } });
    expect(service.violations).toEqual([]);
  });

  test("contains no blank text block", async () => {
    const { callModel } = await connectFakeModel(() => ({ text: "" }));
    expect((await callModel()).content.map((block) => block.type)).toEqual(["thinking"]);
  });

  test.each([
    [{ refusal: true }, "refusal"],
    [{ json: { long: "x".repeat(8000) } }, "max_tokens"],
    [{ text: "{", stopReason: "schema_enforcement_failed" }, "schema_enforcement_failed"],
  ])("that stopped early has the stop reason (%#)", async (reply, stopReason) => {
    const { callModel } = await connectFakeModel(() => reply);
    expect(await callModel()).toMatchObject({ stopReason });
  });
});

test("a lone surrogate does not cause the request to be rejected", async () => {
  const { service, callModel } = await connectFakeModel();
  await callModel({ messages: [buildUserMessage("😀😀".slice(0, 3))] });
  expect(service.calls[0].request.messages[0].content[0].text).toBe("😀\uFFFD");
});

describe("a failed request", () => {
  const spendLimitDetails = { error_code: "enforced_spend_limit_reached" };

  test.each([
    [{ status: 408 }, "transient", 1],
    [{ status: 409 }, "transient", 1],
    [{ status: 500 }, "transient", 1],
    [{ status: 529, retryAfter: 3 }, "transient", 3],
    [{ status: 429, retryAfter: 20 }, "transient", 20],
    [{ status: 429 }, "transient", 1],
    [{ status: 429, retryAfter: 240 }, "transient", 240],
    [{ status: 429, retryAfter: 600 }, "quota", 600],
    [{ status: 429, retryAfter: 24 * HOUR_SECONDS }, "quota", HOUR_SECONDS],
    [{ status: 429, details: spendLimitDetails }, "quota", HOUR_SECONDS],
    [{ status: 402 }, "quota", HOUR_SECONDS],
    [{ status: 400, message: "You have reached your specified API usage limits." }, "quota", HOUR_SECONDS],
    [{ status: 400, message: "Your credit balance is too low." }, "quota", HOUR_SECONDS],
    [{ status: 400 }, "fatal", null],
    [{ status: 403 }, "fatal", null],
  ])("with %j is %s and is not retried by the adapter", async (error, expectedKind, retryDelaySeconds) => {
    vi.useFakeTimers({ toFake: ["Date"], now: NOW_MS });
    const { service, callModel } = await connectFakeModel(() => ({ error: { type: "api_error", ...error } }));
    const retryAt = retryDelaySeconds && new Date(NOW_MS + retryDelaySeconds * 1000);

    await expect(callModel()).rejects.toMatchObject({ name: "ModelError", kind: expectedKind, retryAt });
    expect(service.calls).toHaveLength(1);
  });

  test.each([{ streamError: "overloaded_error" }, { cutStream: true }])(
    "with %j is transient and is billed",
    async (reply) => {
      const { callModel } = await connectFakeModel(() => reply);
      const onInterrupted = vi.fn();
      await expect(callModel({}, { onInterrupted })).rejects.toMatchObject({ kind: "transient" });
      expect(onInterrupted.mock.calls).toMatchObject([[{ input: 2 }]]);
    },
  );

  test("whose stream is interrupted before it reports usage is charged for its estimated input", async () => {
    const server = createServer((request, response) =>
      request.resume().on("end", () => {
        response.writeHead(200, { "content-type": "text/event-stream" });
        response.write(": ping\n\n", () => response.socket.end());
      }),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server[Symbol.asyncDispose]());
    const model = createModel({
      provider: "anthropic",
      apiKey: "key",
      baseUrl: `http://127.0.0.1:${server.address().port}`,
    });
    const request = {
      model: "claude-sonnet-5-6",
      max_tokens: 100,
      messages: [buildUserMessage("word ".repeat(4000))],
    };
    const onInterrupted = vi.fn();

    const call = model({ request, signal: new AbortController().signal, onInterrupted });
    await expect(call).rejects.toMatchObject({ kind: "transient" });
    expect(onInterrupted.mock.calls[0][0].cacheWrite).toBeGreaterThan(5000);
  });

  test("whose stream is interrupted is charged at least its received output and at most its maximum output", async () => {
    const text = "All is well so far. ".repeat(50);
    const { callModel } = await connectFakeModel(() => ({ cutStream: true, after: text }));
    const onInterrupted = vi.fn();
    await expect(callModel({}, { onInterrupted })).rejects.toMatchObject({ kind: "transient" });
    expect(onInterrupted.mock.calls[0][0].output).toBeGreaterThanOrEqual(text.length / 4);

    expect(estimateOutputTokens([], 20_000, 24_000)).toBe(2000);
    expect(estimateOutputTokens([], 3_600_000, 24_000)).toBe(24_000);
  });

  test.each([
    ["before", () => new Promise(() => {})],
    ["after", () => ({ hang: true })],
  ])("that stalls %s the response begins reports a timeout", async (_stallPhase, buildReply) => {
    const { callModel } = await connectFakeModel(buildReply, { modelOptions: { idleTimeoutMs: 300 } });
    await expect(callModel()).rejects.toMatchObject({
      kind: "transient",
      message: expect.stringContaining("timed out"),
    });
  });

  test("with a connection error is transient", async () => {
    const { service, callModel } = await connectFakeModel();
    await service.close();
    await expect(callModel()).rejects.toMatchObject({
      kind: "transient",
      message: expect.stringContaining("ECONNREFUSED"),
    });
  });

  test.each([
    ["Set a valid key", { apiKey: "wrong" }, {}],
    ["No Anthropic API key", { apiKey: "" }, {}],
    ["outside printable ASCII", { apiKey: "two\nlines" }, {}],
    ["base URL is not", { baseUrl: "not a URL" }, {}],
    ["claude-sonet was not found", {}, { model: "claude-sonet" }],
    ["Split the change", {}, { messages: [buildUserMessage("x".repeat(4_000_100))] }],
  ])("with a fatal error has the message: %s", async (expectedMessage, configOverrides, requestFields) => {
    const { callModel } = await connectFakeModel(undefined, { client: configOverrides });
    await expect(callModel(requestFields)).rejects.toMatchObject({
      kind: "fatal",
      message: expect.stringContaining(expectedMessage),
    });
  });

  test("has a one-line message without the API key", async () => {
    const { service, callModel } = await connectFakeModel();
    service.script = () => ({
      error: { status: 401, type: "authentication_error", message: `Bad\n${service.apiKey}` },
    });
    const error = await callModel().catch((caughtError) => caughtError);
    expect(error.message).toMatch(/^.*Bad \[key\].*$/);
    expect(error.cause).toBeUndefined();
  });
});

test("an abort closes the connection and rethrows its reason", async () => {
  const { service, callModel } = await connectFakeModel(() => ({ hang: true }));
  const controller = new AbortController();
  const reason = new Error("Paused");

  await expect(
    callModel({}, { signal: controller.signal, onStart: () => controller.abort(reason) }),
  ).rejects.toBe(reason);
  await expect(callModel({}, { signal: controller.signal })).rejects.toBe(reason);
  await expect.poll(() => service.calls.map((call) => call.isAborted)).toEqual([true]);
});

describe("environment variables", () => {
  test("cannot add headers or replace the key", async () => {
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "Authorization: Bearer other\nX-Extra: 1");
    vi.stubEnv("ANTHROPIC_AUTH_TOKEN", "other");
    const fetchSpy = vi.spyOn(globalThis, "fetch");
    const { service, callModel } = await connectFakeModel();
    await callModel();

    const headers = new Headers(fetchSpy.mock.calls[0][1].headers);
    expect([headers.get("authorization"), headers.get("x-extra")]).toEqual([
      `Bearer ${service.apiKey}`,
      null,
    ]);
  });

  test("cannot set the host", async () => {
    const otherService = (await connectFakeModel()).service;
    vi.stubEnv("ANTHROPIC_BASE_URL", otherService.url);
    const { service, callModel } = await connectFakeModel();
    await callModel();
    expect([service.calls.length, otherService.violations]).toEqual([1, []]);
  });
});
