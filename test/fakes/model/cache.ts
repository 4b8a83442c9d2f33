import type { Usage } from "#/lib/adapters/model/model.ts";
import { getModelCapabilities } from "./models.ts";
import { computeDigest, type PromptLayout, type PromptPosition } from "./prompt.ts";
import type { MessagesRequest } from "./request.ts";

const LOOKBACK_BLOCK_COUNT = 20;
const LIFETIME_MS_BY_TTL = { "5m": 300_000, "1h": 3_600_000 };

type CacheEntry = { lifetimeMs: number; usedAt: number };

export type CacheLookup = {
  usage: Usage;
  /** Makes the request's cache entries readable. The real service does so once the response has started. */
  publishEntries: () => void;
};

export class PromptCache {
  readonly #entriesByCacheKey = new Map<string, CacheEntry>();

  lookUp(request: MessagesRequest, { positions, tokenCount }: PromptLayout, nowMs: number): CacheLookup {
    const { effort = null, format = null } = request.output_config ?? {};
    const settingsDigest = computeDigest(effort, format, request.thinking);
    const computeCacheKey = (position: PromptPosition) =>
      JSON.stringify([position.digest, settingsDigest, position.location && request.tool_choice]);
    const findLiveEntry = (position: PromptPosition) => {
      const entry = this.#entriesByCacheKey.get(computeCacheKey(position));
      return entry && nowMs < entry.usedAt + entry.lifetimeMs ? entry : undefined;
    };

    const { minCachedPrefixTokens } = getModelCapabilities(request.model);
    const breakpointPositions = positions.filter(
      (breakpoint) => breakpoint.breakpoints.length > 0 && breakpoint.tokenCount >= minCachedPrefixTokens,
    );
    const cachedPositions = breakpointPositions.flatMap(
      (breakpoint) =>
        positions
          .slice(0, positions.indexOf(breakpoint) + 1)
          .slice(-LOOKBACK_BLOCK_COUNT)
          .findLast(findLiveEntry) ?? [],
    );
    const cacheRead = Math.max(0, ...cachedPositions.map((position) => position.tokenCount));
    const cachedTokenCount = breakpointPositions.at(-1)?.tokenCount ?? 0;

    for (const entry of cachedPositions.map(findLiveEntry)) if (entry) entry.usedAt = nowMs;
    return {
      usage: {
        input: tokenCount - cachedTokenCount,
        output: 0,
        cacheRead,
        cacheWrite: cachedTokenCount - cacheRead,
      },
      publishEntries: () => {
        for (const breakpoint of breakpointPositions.filter(({ tokenCount }) => tokenCount > cacheRead)) {
          const lifetimeMs = Math.max(...breakpoint.breakpoints.map((ttl) => LIFETIME_MS_BY_TTL[ttl]));
          this.#entriesByCacheKey.set(computeCacheKey(breakpoint), { lifetimeMs, usedAt: nowMs });
        }
      },
    };
  }
}
