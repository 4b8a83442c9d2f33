import { listenForChanges, type ResourceChange } from "#/db/changes.ts";
import type { Database } from "#/db/database.ts";

export type ChangeFeed = {
  /**
   * Yields an empty batch after subscribing, then the changes since the previous batch.
   * Yields an empty batch after `idleTimeoutMs` without a change.
   */
  streamBatches(
    userId: number,
    idleTimeoutMs: number,
    signal?: AbortSignal,
  ): AsyncGenerator<ResourceChange[]>;
  countStreams(userId: number): number;
  /** Ends every stream. */
  close(): void;
};

type Subscriber = {
  userId: number;
  pendingChangesByResource: Map<string, ResourceChange>;
  resumeStream(): void;
};

/** All streams of the feed share one subscription to `database`, which the first stream starts. */
export function createChangeFeed(database: Pick<Database, "listen">): ChangeFeed {
  const subscribers = new Set<Subscriber>();
  let subscriptionPromise: Promise<unknown> | undefined;
  let isClosed = false;

  function broadcastChange(change: ResourceChange): void {
    for (const subscriber of subscribers) {
      subscriber.pendingChangesByResource.set(`${change.repositoryId} ${change.pullId}`, change);
      subscriber.resumeStream();
    }
  }

  async function ensureSubscription(): Promise<void> {
    subscriptionPromise ??= listenForChanges(database, broadcastChange);
    await subscriptionPromise.catch((error) => {
      subscriptionPromise = undefined;
      throw error;
    });
  }

  return {
    async *streamBatches(userId, idleTimeoutMs, signal) {
      const subscriber: Subscriber = { userId, pendingChangesByResource: new Map(), resumeStream: () => {} };
      const isStreamClosed = (): boolean => isClosed || signal?.aborted === true;
      subscribers.add(subscriber);
      signal?.addEventListener("abort", () => {
        subscribers.delete(subscriber);
        subscriber.resumeStream();
      });
      try {
        await ensureSubscription();
        while (!isStreamClosed()) {
          const batch = [...subscriber.pendingChangesByResource.values()];
          subscriber.pendingChangesByResource.clear();
          yield batch;
          if (subscriber.pendingChangesByResource.size === 0 && !isStreamClosed())
            await waitForChange(subscriber, idleTimeoutMs);
        }
      } finally {
        subscribers.delete(subscriber);
      }
    },
    countStreams: (userId) => [...subscribers].filter((subscriber) => subscriber.userId === userId).length,
    close() {
      isClosed = true;
      for (const subscriber of subscribers) subscriber.resumeStream();
    },
  };
}

async function waitForChange(subscriber: Subscriber, timeoutMs: number): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  subscriber.resumeStream = resolve;
  const timer = setTimeout(resolve, timeoutMs);
  await promise;
  clearTimeout(timer);
}
