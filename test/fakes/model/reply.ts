import * as z from "zod";
import type { MessagesRequest } from "./request.ts";
import { findSchemaMismatch } from "./validator.ts";

/** The number of thinking tokens before the reply. Defaults to 0. Ignored by models without thinking. */
const thinkingTokensSchema = z.int().min(0).optional();

const REPLY_SCHEMA_BY_KEY = {
  /** A JSON reply, which must match the request's output schema. */
  json: z.strictObject({ json: z.unknown(), thinkingTokens: thinkingTokensSchema }),
  /** A text reply. It is not validated, so it can simulate an invalid response. */
  text: z.strictObject({
    text: z.string(),
    stopReason: z.string().optional(),
    thinkingTokens: thinkingTokensSchema,
  }),
  /** Tool calls, which must match the request's tools unless `unchecked` is set. */
  toolCalls: z.strictObject({
    toolCalls: z.array(z.strictObject({ name: z.string(), input: z.record(z.string(), z.unknown()) })).min(1),
    unchecked: z.boolean().optional(),
    stopReason: z.string().optional(),
    thinkingTokens: thinkingTokensSchema,
  }),
  refusal: z.strictObject({ refusal: z.literal(true) }),
  error: z.strictObject({
    error: z.strictObject({
      status: z.int().min(400).max(599),
      type: z.string(),
      message: z.string().optional(),
      /** The `Retry-After` header value, in seconds. */
      retryAfter: z.number().optional(),
      details: z.record(z.string(), z.unknown()).optional(),
    }),
  }),
  /** The type of an error event that is sent after the HTTP 200 status. */
  streamError: z.strictObject({ streamError: z.string() }),
  /** An interrupted stream. `after` is the text that is sent before the connection closes. */
  cutStream: z.strictObject({ cutStream: z.literal(true), after: z.string().optional() }),
  /** The response starts, and then sends nothing until the client disconnects. */
  hang: z.strictObject({ hang: z.literal(true) }),
};

export type ScriptedReply = z.infer<(typeof REPLY_SCHEMA_BY_KEY)[keyof typeof REPLY_SCHEMA_BY_KEY]>;

export type ScriptControls = {
  /** Begins the response before the reply is known. An `error` reply then arrives as an error event. */
  beginResponse: () => Promise<void>;
  /** Aborted when the client disconnects. */
  signal: AbortSignal;
};

export type ModelScript = (
  request: MessagesRequest,
  controls: ScriptControls,
) => ScriptedReply | Promise<ScriptedReply>;

/** Throws unless `value` is a reply that the real model could return for `request`. */
export function validateReply(value: unknown, request: MessagesRequest): ScriptedReply {
  const replySchema = Object.entries(REPLY_SCHEMA_BY_KEY).find(([key]) =>
    Object.hasOwn(Object(value), key),
  )?.[1];
  if (!replySchema)
    throw new Error(`A reply must have one of the keys ${Object.keys(REPLY_SCHEMA_BY_KEY).join(", ")}`);
  const parseResult = replySchema.safeParse(value);
  if (!parseResult.success) throw new Error(z.prettifyError(parseResult.error));

  const reply = parseResult.data;
  const schema = request.output_config?.format?.schema;
  if ("json" in reply && schema) {
    const mismatchMessage = findSchemaMismatch(schema, JSON.parse(JSON.stringify(reply.json)));
    if (mismatchMessage) throw new Error(`The answer does not match the output schema: ${mismatchMessage}`);
  }
  if ("toolCalls" in reply && !reply.unchecked) {
    if (request.tool_choice?.type === "none")
      throw new Error(
        `The reply calls ${reply.toolCalls.map(({ name }) => name).join(", ")}, but tool_choice is none`,
      );
    for (const { name, input } of reply.toolCalls) {
      const tool = request.tools?.find((candidate) => candidate.name === name);
      if (!tool) throw new Error(`The request defines no tool named ${name}`);
      const mismatchMessage = findSchemaMismatch(tool.input_schema, JSON.parse(JSON.stringify(input)));
      if (mismatchMessage)
        throw new Error(`The input does not match the schema of ${name}: ${mismatchMessage}`);
    }
  }
  return reply;
}
