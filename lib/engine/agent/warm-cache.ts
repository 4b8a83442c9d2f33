import type { Model } from "#/lib/adapters/model/model.ts";

/**
 * Wraps `model` so that concurrent calls hit the prompt cache. A cache entry is readable only after the response that
 * writes it has started, so one call is the leader, and the others wait for its first
 * token. If the leader fails or is replayed before a response starts, the next call becomes the leader. Each model has
 * its own cache.
 */
export function warmCacheFirst(model: Model): Model {
  const modelsById = new Map<string, Model>();
  return (call) => modelsById.getOrInsertComputed(call.request.model, () => warmModelCacheFirst(model))(call);
}

function warmModelCacheFirst(model: Model): Model {
  let isWarm = false;
  let leaderPromise: Promise<void> | null = null;

  return async (call) => {
    while (!isWarm && leaderPromise) await leaderPromise;
    if (isWarm) return model(call);

    const { promise, resolve: releaseWaiters } = Promise.withResolvers<void>();
    leaderPromise = promise;
    try {
      return await model({
        ...call,
        onStart: (usage) => {
          isWarm = true;
          releaseWaiters();
          call.onStart?.(usage);
        },
      });
    } finally {
      leaderPromise = null;
      releaseWaiters();
    }
  };
}
