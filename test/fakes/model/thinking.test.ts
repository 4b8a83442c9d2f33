import { expect, test } from "vitest";
import {
  appendToolResults,
  buildUserMessage,
  connectFakeModel,
  READ_FILE_REPLY,
  READ_FILE_TOOL,
} from "#/test/adapters/model/fixtures.ts";

const TEN_TOKEN_TEXT = "x".repeat(40);

test.each([
  [1000, "end_turn", 510, ["thinking", "text"]],
  [505, "max_tokens", 505, ["thinking", "text"]],
  [400, "max_tokens", 400, ["thinking"]],
])(
  "500 thinking tokens count against max_tokens %i",
  async (max_tokens, stopReason, expectedOutputTokens, expectedBlockTypes) => {
    const { callModel } = await connectFakeModel(() => ({ text: TEN_TOKEN_TEXT, thinkingTokens: 500 }));
    const modelResponse = await callModel({ max_tokens });
    expect(modelResponse).toMatchObject({ stopReason, usage: { output: expectedOutputTokens } });
    expect(modelResponse.content.map(({ type }) => type)).toEqual(expectedBlockTypes);
  },
);

test("a model without thinking support bills no thinking tokens", async () => {
  const { callModel } = await connectFakeModel(() => ({ text: TEN_TOKEN_TEXT, thinkingTokens: 500 }));
  expect((await callModel({ model: "claude-haiku-4-5" })).usage.output).toBe(10);
});

test("the thinking of an earlier turn is billed as input", async () => {
  async function measureSecondTurnInputTokens(thinkingTokens) {
    const { callModel } = await connectFakeModel(() => ({ ...READ_FILE_REPLY, thinkingTokens }));
    const firstRequest = { tools: [READ_FILE_TOOL], messages: [buildUserMessage("Hello")] };
    return (
      await callModel({
        ...firstRequest,
        messages: appendToolResults(firstRequest.messages, await callModel(firstRequest)),
      })
    ).usage.input;
  }
  expect((await measureSecondTurnInputTokens(500)) - (await measureSecondTurnInputTokens(0))).toBe(500);
});
