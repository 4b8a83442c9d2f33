import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import type { ModelCall, ModelRequest } from "#/lib/adapters/model/model.ts";
import { withSchemaInPrompt } from "#/lib/adapters/model/schema-in-prompt.ts";
import { toChatMessages } from "./chat-messages.ts";

export type ChatRequest = OpenAI.ChatCompletionCreateParamsStreaming;

/** If a server's error names one of these parameters in `param`, the request is retried without it. */
export const OPTIONAL_PARAMETERS = ["max_tokens", "reasoning_effort"];

const OPENAI_MODEL_PATTERN = /(^|\/)(gpt-\d|o\d)/;
const REASONING_MODEL_PATTERN = /(^|\/)(gpt-[5-9]|o\d)/;
/** These models cache a prefix only up to a breakpoint. Earlier models cache any prefix. */
const BREAKPOINT_MODEL_PATTERN = /^gpt-(5\.[6-9]|[6-9])/;

export function buildChatRequest({ id, request }: ModelCall, rejectedParameters: string[]): ChatRequest {
  const { model, max_tokens, tools = [], tool_choice } = request;
  const { effort, format } = request.output_config ?? {};
  const isOpenAiModel = OPENAI_MODEL_PATTERN.test(model);
  const shouldSendEffort =
    REASONING_MODEL_PATTERN.test(model) && !rejectedParameters.includes("reasoning_effort");
  // Other servers do not show the schema to the model, and their grammar for it prevents tool calls. So they get it
  // in the prompt, and as a grammar only after an unusable response.
  const promptRequest: ModelRequest = format && !isOpenAiModel ? withSchemaInPrompt(request) : request;
  const shouldSendFormat = isOpenAiModel || tools.length === 0 || id.attempt > 1;
  return {
    model,
    stream: true,
    stream_options: { include_usage: true },
    // OpenAI's reasoning models reject `max_tokens`, and some other servers ignore its replacement.
    ...(isOpenAiModel || rejectedParameters.includes("max_tokens")
      ? { max_completion_tokens: max_tokens }
      : { max_tokens }),
    messages: toChatMessages(promptRequest, BREAKPOINT_MODEL_PATTERN.test(model)),
    ...(tools.length > 0 && { tools: (tools as Anthropic.Tool[]).map(toChatTool) }),
    ...(tool_choice?.type === "none" && { tool_choice: "none" }),
    ...(effort && shouldSendEffort && { reasoning_effort: effort }),
    ...(format &&
      shouldSendFormat && {
        response_format: {
          type: "json_schema",
          json_schema: { name: "answer", schema: format.schema, strict: !hasOptionalProperty(format.schema) },
        },
      }),
  };
}

function toChatTool({ name, description, input_schema }: Anthropic.Tool): OpenAI.ChatCompletionTool {
  return { type: "function", function: { name, description, parameters: input_schema } };
}

/** Strict mode rejects a schema with an optional property. */
function hasOptionalProperty(schema: unknown): boolean {
  if (typeof schema !== "object" || schema === null) return false;
  const {
    type,
    properties = {},
    required = [],
  }: { type?: unknown; properties?: object; required?: string[] } = schema;
  if (type === "object" && Object.keys(properties).length > required.length) return true;
  return Object.values(schema).some(hasOptionalProperty);
}
