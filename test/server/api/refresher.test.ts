import { generateOperationKey } from "@orpc/tanstack-query";
import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { expect, onTestFinished, test, vi } from "vitest";
import { createRefresher } from "#/components/data/refresher.ts";

test("a burst of changes refetches the affected queries twice: immediately, and after the burst", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const queryClient = new QueryClient();
  const refresher = createRefresher(queryClient);
  const fetchCountsByOperation: Record<string, number> = {};
  function subscribeToQuery(operationName: string, input: object, meta = {}) {
    const queryKey = generateOperationKey(operationName.split("."), { type: "query", input });
    const queryFn = async () => {
      fetchCountsByOperation[operationName] = (fetchCountsByOperation[operationName] ?? 0) + 1;
      return operationName;
    };
    new QueryObserver(queryClient, {
      queryKey,
      queryFn,
      meta,
      initialData: operationName,
      staleTime: 60_000,
    }).subscribe(() => {});
  }
  subscribeToQuery("pulls.changed", { pullId: 1 });
  subscribeToQuery("pulls.other", { pullId: 2 });
  subscribeToQuery("pulls.static", { pullId: 1 }, { isLive: false });
  subscribeToQuery("lists.inbox", {});
  subscribeToQuery("tokens.list", {});

  for (let changeIndex = 0; changeIndex < 20; changeIndex++) refresher.onPullChanged(1);
  subscribeToQuery("pulls.subscribedLater", { pullId: 1 });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(fetchCountsByOperation).toEqual({
    "pulls.changed": 2,
    "lists.inbox": 2,
    "pulls.subscribedLater": 1,
  });

  refresher.refreshAllQueries();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(fetchCountsByOperation).toEqual({
    "pulls.changed": 3,
    "pulls.other": 1,
    "lists.inbox": 3,
    "pulls.subscribedLater": 2,
  });
});
