import pLimit from "p-limit";
import { createAsyncCache } from "#/lib/concurrency/async-cache.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";

/** Each query can start a `git grep` process. */
const MAX_CONCURRENT_QUERIES = 8;

/**
 * Returns a copy of `maskedRepository` that runs each distinct search and definition query once, and at most
 * `MAX_CONCURRENT_QUERIES` at a time. A failed query is not cached.
 */
export function addQueryCache(maskedRepository: MaskedRepository): MaskedRepository {
  const limitConcurrency = pLimit(MAX_CONCURRENT_QUERIES);
  function memoizeQuery<Arguments extends unknown[], Result>(
    runQuery: (...args: Arguments) => Promise<Result>,
  ): (...args: Arguments) => Promise<Result> {
    const loadCachedResult = createAsyncCache<Result>();
    return (...args) => loadCachedResult(JSON.stringify(args), () => limitConcurrency(runQuery, ...args));
  }
  return {
    ...maskedRepository,
    head: { ...maskedRepository.head, search: memoizeQuery(maskedRepository.head.search) },
    symbols: {
      ...maskedRepository.symbols,
      findDefinitions: memoizeQuery(maskedRepository.symbols.findDefinitions),
    },
  };
}
