import { once } from "node:events";
import { Worker } from "node:worker_threads";

export type LoadOptions = {
  url: string;
  secret: string;
  /**
   * The request bodies, which are sent round-robin. Each `"NUMBER"` is replaced with a counter that starts at
   * `firstNumber`.
   */
  bodies: string[];
  firstNumber?: number;
  seconds: number; // The duration of the load test.
};

export type LoadResult = {
  responses: { guid: string; status: number; durationMs: number }[];
  requestsPerSecond: number;
};

/**
 * Sends the signed deliveries that `workerData` describes over 32 connections. Runs in a worker thread, because the
 * fakes block the main thread.
 */
export async function sendWebhookLoad(workerData: LoadOptions): Promise<LoadResult> {
  const thread = new Worker(new URL("webhook-load-thread.js", import.meta.url), { workerData, execArgv: [] });
  const [loadResult] = await once(thread, "message");
  return loadResult;
}
