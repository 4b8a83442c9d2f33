import type { StartUsage, Usage } from "#/lib/adapters/model/model.ts";
import type { ConversationTurn, SharedPrefix } from "./request.ts";

export type InputBound = {
  /** An upper bound on the input tokens of the request that ends in `latestTurn`. Null until a count is reported. */
  getMaxTokens(latestTurn: ConversationTurn): number | null;
  /** Records the usage at the start of a response to a request that contains only the prefix and an assignment. */
  recordPrefixUsage(usage: StartUsage): void;
  recordResponseUsage(usage: Usage): void;
};

const tokenCountByPrefix = new WeakMap<SharedPrefix, number>();

/**
 * Bounds one conversation's input by the last reported token count, plus one token for each byte added since. The
 * last response's output counts in full, because its thinking is billed again as input and is absent from the text.
 */
export function createInputBound(prefix: SharedPrefix): InputBound {
  let conversationTokenCount: number | undefined;
  return {
    getMaxTokens(latestTurn) {
      const tokenCount = conversationTokenCount ?? tokenCountByPrefix.get(prefix);
      return tokenCount === undefined ? null : tokenCount + Buffer.byteLength(JSON.stringify(latestTurn));
    },
    recordPrefixUsage(usage) {
      if (!usage.isEstimate && countInputTokens(usage) > 0)
        tokenCountByPrefix.set(prefix, countInputTokens(usage));
    },
    recordResponseUsage(usage) {
      // A compatible server that does not track usage reports 0 tokens.
      const inputTokenCount = countInputTokens(usage);
      conversationTokenCount = inputTokenCount > 0 ? inputTokenCount + usage.output : undefined;
      if (inputTokenCount === 0) tokenCountByPrefix.delete(prefix);
    },
  };
}

function countInputTokens({ input, cacheRead, cacheWrite }: Usage): number {
  return input + cacheRead + cacheWrite;
}
