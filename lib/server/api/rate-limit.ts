import { LRUCache } from "lru-cache";

export const REQUESTS_PER_MINUTE = 3000;

const WINDOW_MS = 60_000;

/** Counts a request of `clientKey`. Returns the seconds until it may retry, or 0 within the limit. */
export type RateLimiter = (clientKey: number | string, nowMs: number) => number;

export function createRateLimiter(maxRequestsPerMinute = REQUESTS_PER_MINUTE): RateLimiter {
  const windowsByClientKey = new LRUCache<number | string, { requestCount: number; endsAt: number }>({
    max: 10_000,
  });
  return (clientKey, nowMs) => {
    const storedWindow = windowsByClientKey.get(clientKey);
    const currentWindow =
      storedWindow && storedWindow.endsAt > nowMs
        ? storedWindow
        : { requestCount: 0, endsAt: nowMs + WINDOW_MS };
    windowsByClientKey.set(clientKey, currentWindow);
    return ++currentWindow.requestCount > maxRequestsPerMinute
      ? Math.ceil((currentWindow.endsAt - nowMs) / 1000)
      : 0;
  };
}
