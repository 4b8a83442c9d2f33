import { randomUUID } from "node:crypto";
import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import type { ModelResponse, Usage } from "#/lib/adapters/model/model.ts";

type ToolCall = { id: string; name: string; argumentsJson: string };

/** The accumulated chunks of one streamed response. */
export type ChatOutput = {
  text: string;
  hasRefusal: boolean;
  toolCalls: Map<number | string, ToolCall>;
  finishReason: string | null;
  usage: OpenAI.CompletionUsage | null;
};

const STOP_REASONS_BY_FINISH_REASON = new Map([
  ["stop", "end_turn"],
  ["tool_calls", "tool_use"],
  ["length", "max_tokens"],
]);

export function createChatOutput(): ChatOutput {
  return { text: "", hasRefusal: false, toolCalls: new Map(), finishReason: null, usage: null };
}

export function appendChunk(output: ChatOutput, { choices, usage }: OpenAI.ChatCompletionChunk): void {
  const { delta, finish_reason } = choices?.[0] ?? {};
  output.text += delta?.content ?? "";
  output.hasRefusal ||= Boolean(delta?.refusal);
  output.finishReason = finish_reason || output.finishReason;
  output.usage = usage?.prompt_tokens ? usage : output.usage;
  for (const { index, id, function: fragment } of delta?.tool_calls ?? []) {
    // Some servers send each call whole, without an index or without an id.
    const toolCall = output.toolCalls.getOrInsertComputed(index ?? id, () => ({
      id: id || `call_${randomUUID()}`,
      name: "",
      argumentsJson: "",
    }));
    toolCall.name ||= fragment?.name ?? "";
    toolCall.argumentsJson += fragment?.arguments ?? "";
  }
}

export function toModelResponse(output: ChatOutput, usage: Usage): ModelResponse {
  const { finishReason, hasRefusal, toolCalls } = output;
  const content = toContentBlocks(output);
  if (finishReason === "content_filter")
    return { content, stopReason: "refusal", usage, refusalCategory: finishReason };
  if (hasRefusal) return { content, stopReason: "refusal", usage };
  // Some servers finish tool calls with `stop`.
  if (finishReason === "stop" && toolCalls.size > 0) return { content, stopReason: "tool_use", usage };
  return {
    content,
    stopReason: STOP_REASONS_BY_FINISH_REASON.get(finishReason ?? "") ?? finishReason,
    usage,
  };
}

export function toContentBlocks({ text, toolCalls }: ChatOutput): Anthropic.ContentBlock[] {
  // Without a reasoning parser, a server returns an open model's thinking at the start of the text.
  const visibleText = text.replace(/^\s*<think>.*?<\/think>\s*/s, "");
  const toolUseBlocks = [...toolCalls.values()].map(
    ({ id, name, argumentsJson }): Anthropic.ToolUseBlock => ({
      type: "tool_use",
      id,
      name,
      input: parseArguments(argumentsJson),
      caller: { type: "direct" },
    }),
  );
  if (!visibleText.trim()) return toolUseBlocks;
  return [{ type: "text", text: visibleText, citations: null }, ...toolUseBlocks];
}

/** `prompt_tokens` includes cached tokens. Only models that bill cache writes report them. */
export function toUsage({
  prompt_tokens,
  completion_tokens,
  total_tokens,
  prompt_tokens_details,
}: OpenAI.CompletionUsage): Usage {
  const cacheReadTokens = prompt_tokens_details?.cached_tokens ?? 0;
  const cacheWriteTokens = prompt_tokens_details?.cache_write_tokens ?? 0;
  const inputTokens = Math.max(prompt_tokens - cacheReadTokens - cacheWriteTokens, 0);
  // Some servers count billed reasoning tokens only in `total_tokens`.
  const outputTokens = Math.max(completion_tokens ?? 0, (total_tokens ?? 0) - prompt_tokens);
  return {
    input: inputTokens,
    output: outputTokens,
    cacheRead: cacheReadTokens,
    cacheWrite: cacheWriteTokens,
  };
}

/** Invalid JSON becomes an input that the tool rejects, so that the model can correct its call. */
function parseArguments(argumentsJson: string): unknown {
  try {
    return JSON.parse(argumentsJson || "{}");
  } catch {
    return { invalid_json: argumentsJson };
  }
}
