import { expect, test } from "vitest";
import * as z from "zod";
import { createEnumSchema } from "#/lib/engine/agent/json-schema.ts";
import { parseModelResponse } from "#/lib/engine/agent/parse-response.ts";
import { NO_USAGE } from "#/lib/engine/budget/metered-model.ts";

const outputSchema = z.object({ outcome: createEnumSchema(["keep", "drop"]), reason: z.string() });

const parseTestResponse = (text: string, stopReason: string | null = "end_turn") =>
  parseModelResponse(
    { content: [{ type: "text", text, citations: null }], stopReason, usage: NO_USAGE },
    outputSchema,
  );

test("a response is parsed case-insensitively, and sanitized for storage", () => {
  expect(parseTestResponse(String.raw`{"outcome":"Keep","reason":"a\u0000b\ud83d"}`)).toEqual({
    kind: "value",
    value: { outcome: "keep", reason: "a\uFFFDb\uFFFD" },
  });
});

test.each(["refusal", "max_tokens", "model_context_window_exceeded", "stop_sequence", "tool_use", null])(
  "a well-formed response with the stop reason %s is not used",
  (stopReason) =>
    expect(parseTestResponse('{"outcome":"drop","reason":""}', stopReason).kind).toBe("unusable"),
);

test("a response that violates the schema gets an error that contains the path of the mismatch", () => {
  expect(parseTestResponse('{"outcome":"maybe","reason":""}')).toMatchObject({
    reason: expect.stringMatching(/at outcome\.$/),
  });
  expect(parseTestResponse("null")).toMatchObject({ reason: expect.stringMatching(/at the top level\.$/) });
});

test("a response in a code block is parsed, and a code block inside a response stays text", () => {
  const expectedValue = { outcome: "keep", reason: "Use\n```\n{}\n```" };
  const json = JSON.stringify(expectedValue, null, 2);
  for (const text of [json, `Here it is.\n\`\`\`json\n${json}\n\`\`\`\n`])
    expect(parseTestResponse(text)).toEqual({ kind: "value", value: expectedValue });
});
