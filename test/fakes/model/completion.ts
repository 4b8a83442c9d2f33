import { randomBytes } from "node:crypto";
import { estimateTokenCount, listBlockParts } from "./prompt.ts";
import type { ScriptedReply } from "./reply.ts";
import type { ContentBlock } from "./request.ts";

export type Completion = { content: ContentBlock[]; stopReason: string; outputTokens: number };

export type CompletionReply = Extract<
  ScriptedReply,
  { json: unknown } | { text: string } | { toolCalls: unknown } | { refusal: true }
>;

export const generateId = (prefix: string): string => `${prefix}_${randomBytes(12).toString("hex")}`;

/**
 * Builds the completion for `reply`, truncated at `maxTokens`. Thinking comes first, counts against
 * `maxTokens` and is billed as output. `createThinkingBlock` is null for a model without thinking support.
 */
export function composeCompletion(
  reply: CompletionReply,
  maxTokens: number,
  createThinkingBlock: ((tokenCount: number) => ContentBlock) | null,
): Completion {
  if ("refusal" in reply) return { content: [], stopReason: "refusal", outputTokens: 0 };
  if (!createThinkingBlock) return composeVisibleCompletion(reply, maxTokens);

  const thinkingTokenCount = Math.min(reply.thinkingTokens ?? 0, maxTokens);
  const { content, stopReason, outputTokens } =
    thinkingTokenCount === maxTokens
      ? { content: [], stopReason: "max_tokens", outputTokens: 0 }
      : composeVisibleCompletion(reply, maxTokens - thinkingTokenCount);
  return {
    content: [createThinkingBlock(thinkingTokenCount), ...content],
    stopReason,
    outputTokens: thinkingTokenCount + outputTokens,
  };
}

function composeVisibleCompletion(
  reply: Exclude<CompletionReply, { refusal: true }>,
  maxTokens: number,
): Completion {
  if ("toolCalls" in reply) {
    const calls = reply.toolCalls.map(
      (call): ContentBlock => ({
        type: "tool_use",
        id: generateId("toolu"),
        ...call,
        caller: { type: "direct" },
      }),
    );
    const tokenCount = estimateTokenCount(calls.flatMap(listBlockParts).join("").length);
    return {
      content: calls,
      stopReason: tokenCount > maxTokens ? "max_tokens" : (reply.stopReason ?? "tool_use"),
      outputTokens: Math.min(tokenCount, maxTokens),
    };
  }

  const { text: fullText, stopReason = "end_turn" } =
    "json" in reply ? { text: JSON.stringify(reply.json) } : reply;
  const text = fullText.slice(0, maxTokens * 4);
  return {
    content: [{ type: "text", text, citations: null }],
    stopReason: text === fullText ? stopReason : "max_tokens",
    outputTokens: estimateTokenCount(text.length),
  };
}
