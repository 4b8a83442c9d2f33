/** Exponential backoff without jitter: `initialMs` after the first failure, doubling up to `maxMs`. */
export function computeBackoffMs(previousFailureCount: number, initialMs: number, maxMs: number): number {
  return Math.min(initialMs * 2 ** previousFailureCount, maxMs);
}

/**
 * Converts `header`, a `Retry-After` value in seconds or as an HTTP date, to a delay in milliseconds. Returns undefined
 * if `header` is absent or invalid.
 */
export function parseRetryAfterMs(header: string | number | null | undefined): number | undefined {
  const headerText = String(header ?? "");
  if (!headerText) return undefined;
  const delayMs = Number.isNaN(Number(headerText))
    ? Date.parse(headerText) - Date.now()
    : Number(headerText) * 1000;
  return Number.isFinite(delayMs) ? Math.max(0, delayMs) : undefined;
}
