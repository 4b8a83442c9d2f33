type QueuedItem<Item, Result> = PromiseWithResolvers<Result> & { item: Item };

type BatcherOptions = {
  maxBatchSize?: number;
  /** Whether the first batch waits for `setImmediate`, so that items added in one event loop turn share it. */
  shouldDeferStart?: boolean;
  /** Whether the items of a failed batch are retried individually, so that an invalid item does not fail the others. */
  shouldRetryIndividually?: boolean;
};

/**
 * Runs one batch at a time, made of the items queued while the previous batch ran.
 * `processItems` returns or yields one result per item, in order. If it throws, the items with no result fail.
 */
export function createBatcher<Item, Result>(
  processItems: (items: Item[]) => Promise<Result[]> | AsyncIterable<Result>,
  { maxBatchSize = 100, shouldDeferStart = false, shouldRetryIndividually = true }: BatcherOptions = {},
): (item: Item) => Promise<Result> {
  const queue: QueuedItem<Item, Result>[] = [];
  let isRunning = false;

  async function runBatch(batch: QueuedItem<Item, Result>[]): Promise<void> {
    const isRetryable = shouldRetryIndividually && batch.length > 1;
    try {
      for await (const result of await processItems(batch.map(({ item }) => item)))
        batch.shift()?.resolve(result);
    } catch (error) {
      await Promise.all(
        batch.map((queuedItem) => (isRetryable ? runBatch([queuedItem]) : queuedItem.reject(error))),
      );
    }
  }

  async function drainQueue(): Promise<void> {
    isRunning = true;
    if (shouldDeferStart) await new Promise(setImmediate);
    while (queue.length > 0) await runBatch(queue.splice(0, maxBatchSize));
    isRunning = false;
  }

  return (item) => {
    const queuedItem = { item, ...Promise.withResolvers<Result>() };
    queue.push(queuedItem);
    if (!isRunning) void drainQueue();
    return queuedItem.promise;
  };
}
