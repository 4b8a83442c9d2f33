import type Anthropic from "@anthropic-ai/sdk";
import * as z from "zod";
import type { ModelCallRow } from "#/db/queries/details/pull.ts";
import type { ModelResponse } from "#/lib/adapters/model/model.ts";
import { describeRefusal } from "#/lib/engine/agent/failure.ts";
import { spanResponseFields, toSpanResponse } from "./span.ts";

const segmentResponseSchema = z.object({
  kind: z.enum(["instructions", "tool_result", "thinking", "tool_call", "answer", "error"]),
  text: z.string(),
});

export const turnResponseSchema = z.object({
  id: z.int(),
  model: z.string(),
  passages: z
    .array(segmentResponseSchema)
    .describe("The prompt that follows the brief, then the model's response."),
  dollars: z.number(),
  ...spanResponseFields,
});

export type TurnResponse = z.infer<typeof turnResponseSchema>;
export type TranscriptSegment = z.infer<typeof segmentResponseSchema>;

export function toTurnResponse(call: ModelCallRow): TurnResponse {
  const promptBlocks: Anthropic.ContentBlockParam[] = JSON.parse(call.prompt);
  const response: ModelResponse | null = call.answer ? JSON.parse(call.answer) : null;
  const responseBlocks = response?.content ?? [];
  const segments = [...promptBlocks.flatMap(toPromptSegments), ...responseBlocks.flatMap(toResponseSegments)];
  if (response?.stopReason === "refusal")
    segments.push({ kind: "error", text: describeRefusal(response.refusalCategory) });
  if (call.error) segments.push({ kind: "error", text: call.error });
  return {
    ...call,
    ...toSpanResponse(call),
    passages: segments.filter(({ text }) => text !== ""),
    dollars: call.cost / 1e6,
  };
}

function toPromptSegments(block: Anthropic.ContentBlockParam): TranscriptSegment[] {
  if (block.type === "text") return [{ kind: "instructions", text: block.text }];
  const isToolResult = block.type === "tool_result" && typeof block.content === "string";
  return isToolResult ? [{ kind: "tool_result", text: String(block.content) }] : [];
}

function toResponseSegments(block: Anthropic.ContentBlock): TranscriptSegment[] {
  switch (block.type) {
    case "thinking":
      return [{ kind: "thinking", text: block.thinking }];
    case "tool_use":
      return [{ kind: "tool_call", text: `${block.name} ${JSON.stringify(block.input)}` }];
    case "text":
      return [{ kind: "answer", text: formatJson(block.text) }];
    default:
      return [];
  }
}

/** `text` is JSON unless it was truncated or was written between tool calls. */
function formatJson(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}
