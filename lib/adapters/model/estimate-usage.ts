import type Anthropic from "@anthropic-ai/sdk";
import type { ModelRequest, Usage } from "./model.ts";

// Both constants overestimate usage, because spending limits depend on them.
const BYTES_PER_TOKEN = 3;
const TOKENS_PER_SECOND = 100;

/**
 * The service reports output tokens only in a stream's last event, but bills them from the first. Thinking is not
 * streamed, so the result is the larger of the estimates from `receivedBlocks` and from `streamedMs`.
 */
export function estimateOutputTokens(
  receivedBlocks: Anthropic.ContentBlock[],
  streamedMs: number,
  maxTokens: number,
): number {
  const outputText = receivedBlocks
    .map((block) => (block.type === "text" ? block.text : JSON.stringify(block)))
    .join("");
  const estimatedTokens = Math.max(
    Buffer.byteLength(outputText) / BYTES_PER_TOKEN,
    (streamedMs / 1000) * TOKENS_PER_SECOND,
  );
  return Math.min(Math.ceil(estimatedTokens), maxTokens);
}

/** Estimates the usage of `request` if none was reported. Input counts as a cache write, the highest input price. */
export function estimateInputUsage(request: ModelRequest): Usage {
  const inputTokens = Math.ceil(Buffer.byteLength(JSON.stringify(request)) / BYTES_PER_TOKEN);
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: inputTokens };
}
