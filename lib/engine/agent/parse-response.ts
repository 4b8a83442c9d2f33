import type Anthropic from "@anthropic-ai/sdk";
import type * as z from "zod";
import type { ModelResponse } from "#/lib/adapters/model/model.ts";

export type ParseResult<Value> =
  | { kind: "value"; value: Value }
  | { kind: "tool-calls"; calls: Anthropic.ToolUseBlock[] }
  | { kind: "unusable"; reason: string };

const STOP_REASON_MESSAGES: Record<string, string> = {
  max_tokens: "The answer was truncated at its length limit.",
  model_context_window_exceeded: "The answer was truncated at the end of the context window.",
};

/** Without constrained decoding, a model often returns its JSON in a code block after some text. */
const FENCED_JSON_PATTERN = /^```(?:json)?\n([\s\S]*)\n```\s*$/m;

/** Parses `content` with `schema`. `stopReason` is checked first, because text that parses can still be truncated. */
export function parseModelResponse<Value>(
  { stopReason, content }: ModelResponse,
  schema: z.ZodType<Value>,
): ParseResult<Value> {
  const calls = content.filter((block) => block.type === "tool_use");
  if (stopReason === "tool_use" && calls.length > 0) return { kind: "tool-calls", calls };
  if (stopReason !== "end_turn") {
    return {
      kind: "unusable",
      reason: STOP_REASON_MESSAGES[stopReason ?? ""] ?? `The model stopped early (${stopReason}).`,
    };
  }

  const text = content.findLast((block) => block.type === "text")?.text ?? "";
  let json: unknown;
  try {
    json = JSON.parse(FENCED_JSON_PATTERN.exec(text)?.[1] ?? text, sanitizeJsonValue);
  } catch {
    return { kind: "unusable", reason: "The answer was not valid JSON." };
  }
  const parseResult = schema.safeParse(json);
  if (parseResult.success) return { kind: "value", value: parseResult.data };
  const field = parseResult.error.issues[0]?.path.join(".") || "the top level";
  return { kind: "unusable", reason: `The answer did not match the schema at ${field}.` };
}

/** Replaces each NUL and lone surrogate in `value`. JSON escapes can encode both, and Postgres rejects them. */
function sanitizeJsonValue(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed().replaceAll("\0", "\uFFFD") : value;
}
