import { getModelCapabilities } from "./models.ts";
import type { PromptLayout } from "./prompt.ts";
import { RequestRejectedError } from "./rejection.ts";
import type { ContentBlock, MessagesRequest } from "./request.ts";
import { checkSchemas } from "./schema-rules.ts";

const MAX_BREAKPOINTS = 4;

/** Throws if `request` or its `prompt` violates a rule that the request schema does not express. */
export function checkRequest(request: MessagesRequest, prompt: PromptLayout): void {
  checkModelCapabilities(request, prompt);
  checkTools(request);
  checkToolPairing(request);
  checkBreakpoints(prompt);
  checkSchemas(request);
}

function checkModelCapabilities(request: MessagesRequest, prompt: PromptLayout): void {
  const { model, thinking, tool_choice, output_config } = request;
  const { contextWindowTokens, maxOutputTokens, isAdaptive } = getModelCapabilities(model);
  if (prompt.tokenCount > contextWindowTokens)
    throw new RequestRejectedError(
      `prompt is too long: ${prompt.tokenCount} tokens > ${contextWindowTokens} maximum`,
    );
  if (request.max_tokens > maxOutputTokens)
    throw new RequestRejectedError(
      `max_tokens: ${model} allows at most ${maxOutputTokens}, not ${request.max_tokens}`,
    );
  if (request.messages.at(-1)?.role === "assistant" && (isAdaptive || output_config?.format)) {
    throw new RequestRejectedError(
      "messages: prefill is not supported; the conversation must end with a user message",
    );
  }
  if (thinking && ((thinking.type === "adaptive") !== isAdaptive || (isAdaptive && thinking.budget_tokens))) {
    throw new RequestRejectedError(`thinking: ${JSON.stringify(thinking)} is not supported by ${model}`);
  }
  if (isAdaptive && (tool_choice?.type === "any" || tool_choice?.type === "tool")) {
    throw new RequestRejectedError(`tool_choice: ${model} does not support forced tool use`);
  }
  if (!isAdaptive && output_config?.effort)
    throw new RequestRejectedError(`output_config.effort: not supported by ${model}`);
}

function checkTools({ tools = [], tool_choice }: MessagesRequest): void {
  if (new Set(tools.map((tool) => tool.name)).size < tools.length)
    throw new RequestRejectedError(`tools: names must be unique, found ${tools.map(({ name }) => name)}`);
  if (tool_choice && tools.length === 0)
    throw new RequestRejectedError(`tool_choice: "${tool_choice.type}" may only be given with tools`);
}

function checkToolPairing({ messages }: MessagesRequest): void {
  const toolUseIds = new Set<string>();
  let pendingToolUseIds: string[] = [];
  for (const [index, message] of messages.entries()) {
    const blocks: ContentBlock[] = message.content;
    const toolResults = blocks.filter((block) => block.type === "tool_result");
    const resultIds = toolResults.map((toolResult) => toolResult.tool_use_id);
    if (resultIds.toSorted().join() !== pendingToolUseIds.toSorted().join()) {
      throw new RequestRejectedError(
        `messages.${index}: each tool_use needs one tool_result in the next message; expected [${pendingToolUseIds}], found [${resultIds}]`,
      );
    }
    if (blocks.slice(0, toolResults.length).some((block) => block.type !== "tool_result")) {
      throw new RequestRejectedError(`messages.${index}: tool_result blocks must come before any text`);
    }
    if (toolResults.some((toolResult) => toolResult.is_error && !toolResult.content?.length)) {
      throw new RequestRejectedError(`messages.${index}: a tool_result cannot be empty if is_error is true`);
    }
    pendingToolUseIds = blocks.filter((block) => block.type === "tool_use").map((block) => block.id);
    for (const id of pendingToolUseIds) {
      if (toolUseIds.has(id))
        throw new RequestRejectedError(
          `messages.${index}: tool_use ids must be unique, but ${id} is repeated`,
        );
      toolUseIds.add(id);
    }
  }
}

function checkBreakpoints({ positions }: PromptLayout): void {
  const breakpointTtls = positions.flatMap((position) => position.breakpoints);
  if (breakpointTtls.length > MAX_BREAKPOINTS) {
    throw new RequestRejectedError(
      `At most ${MAX_BREAKPOINTS} blocks may have cache_control; found ${breakpointTtls.length}`,
    );
  }
  if (breakpointTtls.includes("5m") && breakpointTtls.indexOf("5m") < breakpointTtls.lastIndexOf("1h")) {
    throw new RequestRejectedError("cache_control: a 1h breakpoint must not come after a 5m one");
  }
}
