import { createHash } from "node:crypto";
import type { ContentBlock, MessagesRequest } from "./request.ts";

export type CacheTtl = "5m" | "1h";

/** The position after one tool or block, in the order in which the service reads them. */
export type PromptPosition = {
  /** A hash of the prompt up to this position. */
  digest: string;
  /** The token count of the prompt up to this position. */
  tokenCount: number;
  breakpoints: CacheTtl[];
  /** The block's location in `messages`. Undefined for tools and system blocks. */
  location?: { messageIndex: number; role: "user" | "assistant"; block: ContentBlock; isFirstBlock: boolean };
};

export type PromptLayout = { positions: PromptPosition[]; digest: string; tokenCount: number };

type CacheableBlock = { cache_control?: { ttl?: CacheTtl } | null };

export const estimateTokenCount = (characterCount: number): number => Math.ceil(characterCount / 4);

export const computeDigest = (...values: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(values)).digest("base64url");

export function buildPromptLayout(request: MessagesRequest): PromptLayout {
  const positions: PromptPosition[] = [];
  let digest = computeDigest(request.model);
  let characterCount = request.output_config?.format
    ? JSON.stringify(request.output_config.format).length
    : 0;
  const addPosition = (
    sourceLabel: string,
    textParts: string[],
    cacheableBlocks: object[],
    location?: PromptPosition["location"],
  ) => {
    digest = computeDigest(digest, sourceLabel, textParts);
    characterCount += textParts.join("").length;
    positions.push({
      digest,
      tokenCount: estimateTokenCount(characterCount),
      breakpoints: cacheableBlocks.flatMap(listBreakpoints),
      location,
    });
  };

  for (const tool of request.tools ?? [])
    addPosition("tool", [JSON.stringify({ ...tool, cache_control: undefined })], [tool]);
  for (const block of request.system ?? []) addPosition("system", [block.text], [block]);
  for (const [messageIndex, { role, content }] of request.messages.entries()) {
    for (const [index, block] of content.entries()) {
      const nestedBlocks = block.type === "tool_result" && Array.isArray(block.content) ? block.content : [];
      const sourceLabel = `${role} ${block.type} ${block.type === "thinking" ? block.signature : ""}`;
      characterCount += countThinkingTokens(block) * 4;
      addPosition(sourceLabel, listBlockParts(block), [...nestedBlocks, block], {
        messageIndex,
        role,
        block,
        isFirstBlock: index === 0,
      });
    }
  }
  positions.at(-1)?.breakpoints.push(...listBreakpoints(request));
  return { positions, digest, tokenCount: estimateTokenCount(characterCount) };
}

/** Returns the parts of `block` that the model reads. The key order of a tool's input is significant. */
export function listBlockParts(block: ContentBlock): string[] {
  switch (block.type) {
    case "text":
      return [block.text];
    case "thinking":
      return [block.thinking];
    case "tool_use":
      return [block.id, block.name, JSON.stringify(block.input)];
    case "tool_result": {
      const { tool_use_id, is_error, content = "" } = block;
      const texts = typeof content === "string" ? [content] : content.map(({ text }) => text);
      return [tool_use_id, is_error ? "error" : "", ...texts];
    }
  }
}

/** Returns the token count in the signature of `block`. The service restores that thinking and bills it as input. */
function countThinkingTokens(block: ContentBlock): number {
  return block.type === "thinking" ? Number(/^(\d+):/.exec(block.signature)?.[1] ?? 0) : 0;
}

function listBreakpoints({ cache_control }: CacheableBlock): CacheTtl[] {
  return cache_control ? [cache_control.ttl ?? "5m"] : [];
}
