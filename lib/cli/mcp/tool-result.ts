import type { CallToolResult } from "@modelcontextprotocol/server";
import { AGENT_INSTRUCTIONS } from "#/lib/domain/report/agent-prompt.ts";

/** The JSON is also given as text, for clients that do not read structured content. */
export function toToolResult(json: Record<string, unknown>): CallToolResult {
  const structuredContent = { instructions: AGENT_INSTRUCTIONS, ...json };
  return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
}
