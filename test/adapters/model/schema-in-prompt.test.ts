import { expect, test } from "vitest";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import {
  appendToolResults,
  buildModelRequest,
  buildObjectSchema,
  buildOutputFormat,
  buildUserMessage,
  connectFakeModel,
  READ_FILE_REPLY,
  READ_FILE_TOOL,
} from "./fixtures.ts";

test("a conversation that started without a grammar continues without one after a restart", async () => {
  const { service, callModel } = await connectFakeModel(() => READ_FILE_REPLY);
  const requestFields = {
    ...buildOutputFormat(buildObjectSchema({ ok: { type: "boolean" } })),
    tools: [READ_FILE_TOOL],
  };
  service.rejectsOutputSchemas = true;
  const messages = appendToolResults([buildUserMessage("Hello")], await callModel(requestFields));

  service.rejectsOutputSchemas = false;
  const restartedModel = createModel({ provider: "anthropic", apiKey: service.apiKey, baseUrl: service.url });
  await restartedModel({
    request: buildModelRequest({ ...requestFields, messages }),
    signal: new AbortController().signal,
  });

  expect(service.violations).toEqual([expect.stringContaining("invalid signature")]);
  expect(service.calls.map(({ request }) => request.output_config)).toEqual([undefined, undefined]);
});
