import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Git } from "./process.ts";

/** Caches immutable git output, because spawning git takes longer than most reads. */
export type OutputCache = {
  get(key: string): Buffer | undefined;
  set(key: string, output: Buffer): void;
};

/** In a mirror every revision is a SHA, so the output of these commands depends only on their arguments. */
const IMMUTABLE_COMMANDS = new Set(["diff-tree", "ls-tree", "merge-base", "rev-list"]);

/** The cache storage, whose size limit is shared by all repositories. */
const outputsByKey = new LRUCache<string, Buffer>({
  maxSize: 32 * 2 ** 20,
  maxEntrySize: 8 * 2 ** 20,
  sizeCalculation: (output, key) => output.length + key.length,
});

/** Caches with the same `scope` share their entries. By default the cache shares none. */
export function createOutputCache(scope: string = randomUUID()): OutputCache {
  return {
    get: (key) => outputsByKey.get(`${scope}\0${key}`),
    // A small buffer is a view of Node's pool, and would keep the whole pool in memory.
    set: (key, output) =>
      void outputsByKey.set(`${scope}\0${key}`, Buffer.from(new Uint8Array(output).buffer)),
  };
}

/**
 * Wraps `git` so that the output of `IMMUTABLE_COMMANDS` is stored in `cache`, for reuse by later iterations of a pull
 * request. `git` must run in a mirror.
 */
export function withOutputCache(git: Git, cache: OutputCache): Git {
  return {
    ...git,
    withOptions: (overrides) => withOutputCache(git.withOptions(overrides), cache),
    async run(args, callOptions) {
      if (!IMMUTABLE_COMMANDS.has(args[0] ?? "")) return git.run(args, callOptions);
      const key = JSON.stringify([args, callOptions?.input]);
      const cachedOutput = cache.get(key);
      if (cachedOutput) return cachedOutput.toString();
      const output = await git.run(args, callOptions);
      cache.set(key, Buffer.from(output));
      return output;
    },
  };
}
