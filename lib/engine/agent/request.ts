import type Anthropic from "@anthropic-ai/sdk";
import type { ModelRequest } from "#/lib/adapters/model/model.ts";
import { supportsEffort } from "#/lib/adapters/model/prices.ts";
import type { Tool } from "./tool.ts";

/** The cached prompt prefix that all roles share. One differing byte causes a cache miss on the whole prefix. */
export type SharedPrefix = {
  model: string;
  effort: NonNullable<Anthropic.OutputConfig["effort"]>;
  system: string;
  tools: Tool[];
  outputSchema: { type: "object" };
  /**
   * At most two documents, the more widely shared first. The system prompt and the latest turn use the other cache
   * breakpoints.
   */
  documents: [string] | [string, string];
};

export type ConversationTurn = { role: "user" | "assistant"; content: Anthropic.ContentBlockParam[] };

/** The output token limit per call, including thinking tokens. */
const MAX_OUTPUT_TOKENS = 24_000;

const CACHE_BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;

export function createTextBlock(text: string): Anthropic.TextBlockParam {
  return { type: "text", text };
}

export function buildRequest(prefix: SharedPrefix, turns: ConversationTurn[]): ModelRequest {
  const documents = prefix.documents.map((text) => ({ ...createTextBlock(text), ...CACHE_BREAKPOINT }));
  return {
    model: prefix.model,
    max_tokens: MAX_OUTPUT_TOKENS,
    tools: prefix.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
    })),
    system: [{ ...createTextBlock(prefix.system), ...CACHE_BREAKPOINT }],
    output_config: {
      ...(supportsEffort(prefix.model) && { effort: prefix.effort }),
      format: { type: "json_schema", schema: prefix.outputSchema },
    },
    messages: turns.map(({ role, content }, index) => ({
      role,
      content: [
        ...(index === 0 ? documents : []),
        ...(index === turns.length - 1 ? appendCacheBreakpoint(content) : content),
      ],
    })),
  };
}

function appendCacheBreakpoint(content: ConversationTurn["content"]): ConversationTurn["content"] {
  return content.map((block, index) =>
    index === content.length - 1 ? { ...block, ...CACHE_BREAKPOINT } : block,
  );
}
