import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import type { ModelRequest } from "#/lib/adapters/model/model.ts";

type ChatMessage = OpenAI.ChatCompletionMessageParam;
type MessageContent = string | Anthropic.ContentBlockParam[];

/** Converts `system` and `messages`. Thinking blocks are dropped, because only their provider can read them. */
export function toChatMessages({ system, messages }: ModelRequest, hasBreakpoints: boolean): ChatMessage[] {
  const toTextMessages = (role: "system" | "user", content: MessageContent): ChatMessage[] => {
    const textBlocks = listBlocks(content).filter((block) => block.type === "text");
    if (textBlocks.length === 0) return [];
    // Some servers accept only a string as the system message.
    if (role === "system" && !hasBreakpoints) return [{ role, content: joinText(textBlocks) }];
    return [{ role, content: textBlocks.map((block) => toTextPart(block, hasBreakpoints)) }];
  };
  return [
    ...toTextMessages("system", system ?? []),
    ...messages.flatMap(({ role, content }) =>
      role === "assistant"
        ? toAssistantMessage(content)
        : [...toToolMessages(content), ...toTextMessages("user", content)],
    ),
  ];
}

function toTextPart(
  { text, cache_control }: Anthropic.TextBlockParam,
  hasBreakpoints: boolean,
): OpenAI.ChatCompletionContentPartText {
  return {
    type: "text",
    text,
    ...(hasBreakpoints && cache_control && { prompt_cache_breakpoint: { mode: "explicit" } }),
  };
}

function toAssistantMessage(content: MessageContent): ChatMessage {
  const toolCalls = listBlocks(content)
    .filter((block) => block.type === "tool_use")
    .map(({ id, name, input }) => ({
      id,
      type: "function" as const,
      function: { name, arguments: JSON.stringify(input) },
    }));
  return {
    role: "assistant",
    content: joinText(content) || null,
    ...(toolCalls.length > 0 && { tool_calls: toolCalls }),
  };
}

function toToolMessages(content: MessageContent): ChatMessage[] {
  return listBlocks(content)
    .filter((block) => block.type === "tool_result")
    .map((toolResult) => ({
      role: "tool",
      tool_call_id: toolResult.tool_use_id,
      content: `${toolResult.is_error ? "Error: " : ""}${joinText((toolResult.content ?? "") as MessageContent)}`,
    }));
}

function joinText(content: MessageContent): string {
  return listBlocks(content)
    .flatMap((block) => (block.type === "text" ? block.text : []))
    .join("\n\n");
}

function listBlocks(content: MessageContent): Anthropic.ContentBlockParam[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
