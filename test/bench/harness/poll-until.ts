import { setTimeout as sleep } from "node:timers/promises";

const TIMEOUT_MS = 300_000;

/**
 * Resolves to the time at which `predicate` first returned a truthy value. A shorter `intervalMs` is more precise but
 * competes with Tribunal for CPU time.
 */
export async function pollUntil(predicate: () => unknown, intervalMs: number, getDiagnostics: () => string) {
  for (const deadline = Date.now() + TIMEOUT_MS; !(await predicate()); await sleep(intervalMs))
    if (Date.now() > deadline)
      throw new Error(`Timed out after ${TIMEOUT_MS} ms waiting for Tribunal:\n${getDiagnostics()}`);
  return Date.now();
}
