import { LRUCache } from "lru-cache";

export type AsyncCache<Value> = (key: string, loadValue: () => Promise<Value>) => Promise<Value>;

type AsyncCacheOptions = {
  maxEntries?: number;
  /** The TTL starts when `loadValue` is called, so a slow load does not extend the lifetime of stale data. */
  ttlMs?: number;
  /** A read of an entry older than this returns the entry and reloads it in the background. */
  refreshAfterMs?: number;
};

type CacheEntry<Value> = { value: Promise<Value>; startedAt: number; isRefreshing?: boolean };

/** Concurrent reads of one `key` share one `loadValue` call. A rejection is not cached. */
export function createAsyncCache<Value>({
  maxEntries = 10_000,
  ttlMs = Number.POSITIVE_INFINITY,
  refreshAfterMs = ttlMs,
}: AsyncCacheOptions = {}): AsyncCache<Value> {
  const entriesByKey = new LRUCache<string, CacheEntry<Value>>({ max: maxEntries });
  return (key, loadValue) => {
    const now = Date.now();
    const cachedEntry = entriesByKey.get(key);
    if (!cachedEntry || now - cachedEntry.startedAt >= ttlMs) {
      const initialEntry = { value: loadValue(), startedAt: now };
      entriesByKey.set(key, initialEntry);
      initialEntry.value.catch(() => entriesByKey.peek(key) === initialEntry && entriesByKey.delete(key));
      return initialEntry.value;
    }
    if (now - cachedEntry.startedAt >= refreshAfterMs && !cachedEntry.isRefreshing) {
      cachedEntry.isRefreshing = true;
      const nextEntry = { value: loadValue(), startedAt: now };
      nextEntry.value.then(
        () => entriesByKey.peek(key) === cachedEntry && entriesByKey.set(key, nextEntry),
        // The first read after `ttlMs` loads again and receives the error.
        () => {},
      );
    }
    return cachedEntry.value;
  };
}
