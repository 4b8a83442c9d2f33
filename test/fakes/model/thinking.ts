import { randomUUID } from "node:crypto";
import { computeDigest, type PromptLayout } from "./prompt.ts";
import { RequestRejectedError } from "./rejection.ts";
import type { ContentBlock } from "./request.ts";

/** Signs each thinking block over the preceding prompt, and verifies the signature in later requests. */
export class ThinkingSigner {
  readonly #answeredPrompts = new Set<string>();

  /** Returns a block with empty text, as the service does. The signature starts with `tokenCount`, for billing. */
  createThinkingBlock(prompt: PromptLayout, tokenCount: number): ContentBlock {
    this.#answeredPrompts.add(prompt.digest);
    const nonce = `${tokenCount}:${randomUUID()}`;
    return { type: "thinking", thinking: "", signature: signThinking(prompt.digest, "", nonce) };
  }

  verifySignatures({ positions }: PromptLayout): void {
    for (const [index, { location }] of positions.entries()) {
      if (location?.role !== "assistant") continue;
      const { block, messageIndex, isFirstBlock } = location;
      const prefixDigest = positions[index - 1]?.digest ?? "";
      if (block.type === "thinking") {
        const [nonce = ""] = block.signature.split(".");
        if (block.signature === signThinking(prefixDigest, block.thinking, nonce)) continue;
        throw new RequestRejectedError(
          `messages.${messageIndex}: invalid signature in thinking block; the block or its prefix has changed`,
        );
      }
      if (isFirstBlock && this.#answeredPrompts.has(prefixDigest)) {
        throw new RequestRejectedError(
          `messages.${messageIndex}: the assistant turn's initial thinking block is missing`,
        );
      }
    }
  }
}

function signThinking(prefixDigest: string, thinkingText: string, nonce: string): string {
  return `${nonce}.${computeDigest(prefixDigest, thinkingText, nonce)}`;
}
