title: Take the retry delay in seconds
description: The settings page shows seconds, so `withRetry` now takes them too.
files:
  src/retry.ts: |
    export async function withRetry<T>(work: () => Promise<T>, tries: number, delayMs: number): Promise<T> {
      for (let attempt = 1; ; attempt += 1) {
        try {
          return await work();
        } catch (error) {
          if (attempt >= tries) throw error;
          await new Promise((resolve) => setTimeout(resolve, delayMs));
        }
      }
    }
  src/mail.ts: |
    import { withRetry } from "./retry";

    export function sendMail(deliver: () => Promise<void>, settings: { retrySeconds: number }) {
      return withRetry(deliver, 3, settings.retrySeconds * 1000);
    }
  src/checkout/reserve.ts: |
    import { withRetry } from "../retry";

    /** The customer waits on the checkout page until this returns. */
    export function reserveStock(reserve: () => Promise<string>) {
      return withRetry(reserve, 4, 250);
    }
changes:
  src/retry.ts:
    - { old: "delayMs: number", new: "delaySeconds: number" }
    - { old: "resolve, delayMs", new: "resolve, delaySeconds * 1000" }
  src/mail.ts:
    - { old: "retrySeconds * 1000", new: "retrySeconds" }
expect:
  - "`reserveStock` in src/checkout/reserve.ts still passes 250 as milliseconds, so checkout now waits 250 seconds between tries."
