import type { IncomingMessage } from "node:http";
import * as z from "zod";
import { findOpenAiCapabilities } from "./models.ts";
import { RequestRejectedError } from "./rejection.ts";

const API_VERSION = "2026-10-21";
const MAX_BODY_BYTES = 32_000_000;

const cacheControlSchema = z
  .strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() })
  .nullish();
const jsonObjectSchema = z.record(z.string(), z.any());
const nonBlankTextSchema = z.string().regex(/\S/, "text content blocks must contain non-whitespace text");
const identifierSchema = z.string().regex(/^[\w-]{1,128}$/);

const textBlockSchema = z.strictObject({
  type: z.literal("text"),
  text: nonBlankTextSchema,
  citations: z.null().optional(),
  cache_control: cacheControlSchema,
});
const thinkingBlockSchema = z.strictObject({
  type: z.literal("thinking"),
  thinking: z.string(),
  signature: z.string(),
});
const toolUseSchema = z.strictObject({
  type: z.literal("tool_use"),
  id: identifierSchema,
  name: identifierSchema,
  input: jsonObjectSchema,
  caller: z.strictObject({ type: z.literal("direct") }).optional(),
  cache_control: cacheControlSchema,
});
const toolResultSchema = z.strictObject({
  type: z.literal("tool_result"),
  tool_use_id: identifierSchema,
  content: z.union([z.string(), z.array(textBlockSchema)]).optional(),
  is_error: z.boolean().optional(),
  cache_control: cacheControlSchema,
});

/** Returns a schema for a list of `blockSchema`, which also accepts a string as shorthand for one text block. */
const createBlockListSchema = <T extends z.ZodType>(blockSchema: T) =>
  z.preprocess(
    (value) => (typeof value === "string" ? [{ type: "text", text: value }] : value),
    z.array(blockSchema).min(1),
  );

const messageSchema = z.discriminatedUnion("role", [
  z.strictObject({
    role: z.literal("user"),
    content: createBlockListSchema(z.discriminatedUnion("type", [textBlockSchema, toolResultSchema])),
  }),
  z.strictObject({
    role: z.literal("assistant"),
    content: createBlockListSchema(
      z.discriminatedUnion("type", [textBlockSchema, thinkingBlockSchema, toolUseSchema]),
    ),
  }),
]);

const toolSchema = z.strictObject({
  type: z.literal("custom").nullish(),
  name: identifierSchema,
  description: z.string().optional(),
  input_schema: jsonObjectSchema,
  strict: z.boolean().optional(),
  cache_control: cacheControlSchema,
});

const requestSchema = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1),
  stream: z.boolean().optional(),
  system: createBlockListSchema(textBlockSchema).optional(),
  messages: z.array(messageSchema).min(1),
  tools: z.array(toolSchema).optional(),
  tool_choice: z
    .strictObject({
      type: z.enum(["auto", "none", "any", "tool"]),
      name: z.string().optional(),
      disable_parallel_tool_use: z.boolean().optional(),
    })
    .optional(),
  thinking: z
    .strictObject({
      type: z.enum(["adaptive", "enabled", "disabled"]),
      budget_tokens: z.int().min(1_024).optional(),
      display: z.enum(["summarized", "omitted"]).nullish(),
    })
    .optional(),
  output_config: z
    .strictObject({
      effort: z.enum(["low", "medium", "high", "xhigh", "max"]).nullish(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: jsonObjectSchema }).nullish(),
    })
    .optional(),
  metadata: z.strictObject({ user_id: z.string().nullish() }).optional(),
  cache_control: cacheControlSchema,
});

/** The body of a request, in which `system` and each message's `content` are always lists of blocks. */
export type MessagesRequest = z.infer<typeof requestSchema>;
export type ContentBlock = MessagesRequest["messages"][number]["content"][number];

/** Returns the match of `pattern` in the URL of a POST request. */
export function matchRoute({ method, url = "" }: IncomingMessage, pattern: RegExp): RegExpExecArray {
  const match = method === "POST" && pattern.exec(url);
  if (!match) throw new RequestRejectedError(`Not found: ${method} ${url}`, 404, "not_found_error");
  return match;
}

export function parseMessagesBody(body: object): MessagesRequest {
  const messagesRequest = parseOrReject(requestSchema, body);
  if (findOpenAiCapabilities(messagesRequest.model))
    throw new RequestRejectedError(`model: ${messagesRequest.model}`, 404, "not_found_error");
  return messagesRequest;
}

export function parseOrReject<Value>(schema: z.ZodType<Value>, body: object): Value {
  const parseResult = schema.safeParse(body);
  if (parseResult.success) return parseResult.data;
  throw new RequestRejectedError(
    parseResult.error.issues
      .map(({ path, message: issueMessage }) => `${path.join(".") || "body"}: ${issueMessage}`)
      .join("; "),
  );
}

export function checkHeaders({ headers }: IncomingMessage, apiKey: string): void {
  if (headers.authorization !== `Bearer ${apiKey}` && headers["x-api-key"] !== apiKey) {
    throw new RequestRejectedError("invalid API key", 401, "authentication_error");
  }
  checkVersion(headers["anthropic-version"]);
}

export function checkVersion(version: unknown): void {
  if (version !== API_VERSION)
    throw new RequestRejectedError(`anthropic-version: must be ${API_VERSION}, not ${version}`);
}

export function parseJson(body: Buffer): Record<string, unknown> {
  if (body.length > MAX_BODY_BYTES)
    throw new RequestRejectedError(
      `Request exceeds the maximum size of ${MAX_BODY_BYTES} bytes`,
      413,
      "request_too_large",
    );
  const bodyText = body.toString();
  try {
    // A reviver is slow, and only an escape sequence can encode a surrogate in UTF-8 JSON.
    if (!/\\ud[89a-f]/i.test(bodyText)) return JSON.parse(bodyText);
    return JSON.parse(bodyText, (_key, value) => {
      if (typeof value === "string" && /\p{Surrogate}/u.test(value))
        throw new Error("lone surrogate in string");
      return value;
    });
  } catch (error) {
    throw new RequestRejectedError(`The request body is not valid JSON: ${(error as Error).message}`);
  }
}
