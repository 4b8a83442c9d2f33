import * as z from "zod";
import { findOpenAiCapabilities } from "#/test/fakes/model/models.ts";
import { RequestRejectedError } from "#/test/fakes/model/rejection.ts";
import { type MessagesRequest, parseOrReject } from "#/test/fakes/model/request.ts";

const MAX_EXPLICIT_BREAKPOINTS = 3;
const CACHE_BREAKPOINT = { type: "ephemeral" } as const;

const nameSchema = z.string().regex(/^[\w-]{1,64}$/);
const jsonObjectSchema = z.record(z.string(), z.any());
const textPartSchema = z.strictObject({
  type: z.literal("text"),
  text: z.string(),
  prompt_cache_breakpoint: z.strictObject({ mode: z.literal("explicit") }).optional(),
});
const contentSchema = z.union([
  z.string().transform((text) => [textPartSchema.parse({ type: "text", text })]),
  z.array(textPartSchema).min(1),
]);
const toolCallSchema = z.strictObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.strictObject({ name: nameSchema, arguments: z.string() }),
});
const chatMessageSchema = z.discriminatedUnion("role", [
  z.strictObject({ role: z.enum(["system", "user"]), content: contentSchema }),
  z.strictObject({
    role: z.literal("assistant"),
    content: contentSchema.nullish(),
    tool_calls: z.array(toolCallSchema).min(1).optional(),
  }),
  z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
]);
const chatToolSchema = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({
    name: nameSchema,
    description: z.string().optional(),
    parameters: jsonObjectSchema,
  }),
});

/** The fake implements only streaming with usage, so it rejects other requests. */
const chatRequestSchema = z.strictObject({
  model: z.string(),
  messages: z.array(chatMessageSchema).min(1),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.literal(true) }),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  reasoning_effort: z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]).optional(),
  tools: z.array(chatToolSchema).min(1).optional(),
  tool_choice: z.enum(["auto", "none"]).optional(),
  response_format: z
    .strictObject({
      type: z.literal("json_schema"),
      json_schema: z.strictObject({
        name: nameSchema,
        schema: jsonObjectSchema,
        strict: z.boolean().optional(),
      }),
    })
    .optional(),
});

type ChatRequest = z.infer<typeof chatRequestSchema>;

/** Validates `body` as a Chat Completions request, and converts it to the Messages format that scripts read. */
export function parseChatBody(body: object): MessagesRequest {
  const request = parseOrReject(chatRequestSchema, body);
  const { model, tools, tool_choice, response_format } = request;
  const capabilities = findOpenAiCapabilities(model);
  if (!capabilities)
    throw new RequestRejectedError(`The model ${model} does not exist.`, 404, "model_not_found");
  const { isLocal, maxOutputTokens } = capabilities;
  const breakpoints = request.messages
    .flatMap(({ content: messageContent }) => (Array.isArray(messageContent) ? messageContent : []))
    .filter((part) => part.prompt_cache_breakpoint);
  if (isLocal && (request.reasoning_effort || breakpoints.length > 0))
    throw new RequestRejectedError(`${model} supports neither reasoning_effort nor prompt_cache_breakpoint.`);
  if (!isLocal && request.max_tokens)
    throw new RequestRejectedError(
      "max_tokens is not supported with this model.",
      400,
      "unsupported_parameter",
    );
  if (response_format?.json_schema.strict) checkStrictSchema(response_format.json_schema.schema);

  // On a local server, constrained decoding for `response_format` prevents tool calls.
  const toolChoice = isLocal && response_format && tools ? "none" : tool_choice;
  return {
    model,
    stream: true,
    max_tokens: (isLocal ? request.max_tokens : request.max_completion_tokens) ?? maxOutputTokens,
    ...toConversation(request, breakpoints.slice(-MAX_EXPLICIT_BREAKPOINTS)),
    tools: tools?.map(({ function: { parameters, ...tool } }) => ({ ...tool, input_schema: parameters })),
    tool_choice: toolChoice && { type: toolChoice },
    output_config: response_format && {
      format: { type: "json_schema", schema: response_format.json_schema.schema },
    },
    // The service adds an implicit cache breakpoint at the end of the prompt.
    cache_control: isLocal ? undefined : CACHE_BREAKPOINT,
  };
}

function toConversation(
  request: ChatRequest,
  breakpoints: object[],
): Pick<MessagesRequest, "system" | "messages"> {
  const toTextBlocks = (textParts: z.infer<typeof textPartSchema>[]) =>
    textParts.map((part) => ({
      type: part.type,
      text: part.text,
      ...(breakpoints.includes(part) && { cache_control: CACHE_BREAKPOINT }),
    }));
  const system = [];
  const messages = [];
  const appendBlocks = (role: string, blocks: object[]): void => {
    if (messages.at(-1)?.role === role) messages.at(-1).content.push(...blocks);
    else messages.push({ role, content: blocks });
  };
  for (const message of request.messages) {
    if (message.role === "tool") {
      appendBlocks("user", [
        { type: "tool_result", tool_use_id: message.tool_call_id, content: message.content },
      ]);
    } else if (message.role === "assistant") {
      if (!message.content && !message.tool_calls)
        throw new RequestRejectedError(
          `messages.${request.messages.indexOf(message)}: an assistant message needs content or tool_calls.`,
        );
      const toolUses = (message.tool_calls ?? []).map(({ id, function: call }) => ({
        type: "tool_use",
        id,
        name: call.name,
        input: JSON.parse(call.arguments),
      }));
      appendBlocks("assistant", [...toTextBlocks(message.content ?? []), ...toolUses]);
    } else if (message.role === "user") appendBlocks("user", toTextBlocks(message.content));
    else if (messages.length > 0)
      throw new RequestRejectedError(
        `messages.${request.messages.indexOf(message)}: a system message must come first.`,
      );
    else system.push(...toTextBlocks(message.content));
  }
  return { system, messages };
}

function checkStrictSchema(schema): void {
  if (typeof schema !== "object" || schema === null) return;
  const hasOptionalKey = () =>
    Object.keys(schema.properties ?? {}).some((key) => !schema.required?.includes(key));
  if (
    schema.oneOf ||
    (schema.type === "object" && (schema.additionalProperties !== false || hasOptionalKey()))
  )
    throw new RequestRejectedError(
      "Invalid schema for response_format: every property must be required, in a closed object.",
    );
  Object.values(schema).forEach(checkStrictSchema);
}
