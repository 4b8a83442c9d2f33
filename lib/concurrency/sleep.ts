import { addAbortListener } from "node:events";

/**
 * Resolves after `delayMs`. Unlike `node:timers/promises`, it rejects with `signal.reason` and works with fake timers.
 */
export async function sleep(delayMs: number, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, delayMs);
  using _listener = addAbortListener(signal, () => resolve());
  await promise;
  clearTimeout(timer);
  signal.throwIfAborted();
}
