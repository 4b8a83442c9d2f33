/**
 * Memoizes `loadValue`. The cache is cleared at `maxEntryCount` entries, which is much cheaper per call than LRU
 * eviction.
 */
export function memoizeByKey<Value>(
  loadValue: (key: string) => Value,
  maxEntryCount = Number.POSITIVE_INFINITY,
): (key: string) => Value {
  const cache = new Map<string, Value>();
  return (key) => {
    if (cache.size >= maxEntryCount) cache.clear();
    return cache.getOrInsertComputed(key, loadValue);
  };
}

/** Memoizes `loadValue` with a bounded cache, for functions that are called with the path of every search hit. */
export function memoizeByPath<Value>(loadValue: (path: string) => Value): (path: string) => Value {
  return memoizeByKey(loadValue, 5_000);
}
