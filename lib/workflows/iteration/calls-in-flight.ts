import { addAbortListener } from "node:events";
import type { Model, ModelCall, ModelResponse } from "#/lib/adapters/model/model.ts";
import { ShutdownError } from "#/lib/adapters/queue/index.ts";

export type CallsInFlight = {
  model: Model;
  /** Resolves once every call has ended, and so has been stored. */
  waitForPendingCalls(): Promise<unknown>;
};

export function trackCalls(model: Model): CallsInFlight {
  const responsePromises: Promise<ModelResponse>[] = [];
  return {
    waitForPendingCalls: () => Promise.allSettled(responsePromises),
    model(call) {
      const responsePromise = callWithShutdownGrace(model, call);
      responsePromises.push(responsePromise);
      return responsePromise;
    },
  };
}

/**
 * Calls `model` unless `signal` is aborted. On shutdown, a running call continues until the shutdown deadline, because
 * a streaming response is already billed.
 */
async function callWithShutdownGrace(model: Model, { signal, ...call }: ModelCall): Promise<ModelResponse> {
  signal.throwIfAborted();
  const abortController = new AbortController();
  const abortCall = (): void => abortController.abort(signal.reason);
  let abortSubscription = addAbortListener(signal, () => {
    if (signal.reason instanceof ShutdownError)
      abortSubscription = addAbortListener(signal.reason.deadline, abortCall);
    else abortCall();
  });
  return model({ ...call, signal: abortController.signal }).finally(() =>
    abortSubscription[Symbol.dispose](),
  );
}
