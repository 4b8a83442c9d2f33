import type { Query, QueryClient } from "@tanstack/react-query";

export type Refresher = {
  onPullChanged(pullId: number): void;
  onLessonsChanged(): void;
  /** Refetches every live query. Call it when events may have been missed. */
  refreshAllQueries(): void;
  stop(): void;
};

/** The routers whose queries cover several pull requests. */
const LIST_ROUTER_KEYS = ["lists", "findings", "activity"];
const PULL_THROTTLE_MS = 150;
const LIST_THROTTLE_MS = 750;

/** How long a change event is retained, because it can arrive between server rendering and hydration. */
const HYDRATION_WINDOW_MS = 3000;

type OperationKey = [path: string[], options?: { input?: { pullId?: number } }];

/** Refetches the queries that a change affects. A query opts out with `meta: { isLive: false }`. */
export function createRefresher(queryClient: QueryClient): Refresher {
  const cache = queryClient.getQueryCache();
  const changeTimesByPullId = new Map<number, number>();
  const refreshStatesByQuery = new Map<Query, { isPending: boolean }>();

  /** Refetches `query` immediately, and then at most once per throttle interval. */
  async function refreshQuery(query: Query): Promise<void> {
    const existingRefreshState = refreshStatesByQuery.get(query);
    const refreshState = existingRefreshState ?? { isPending: true };
    refreshState.isPending = true;
    if (existingRefreshState) return;
    refreshStatesByQuery.set(query, refreshState);
    while (refreshState.isPending) {
      // Invalidation does not restart an initial fetch, which may have read the data before the change.
      refreshState.isPending = query.state.data === undefined && query.state.fetchStatus === "fetching";
      await queryClient.invalidateQueries({ predicate: (candidate) => candidate === query });
      const throttleMs = getQueryPullId(query) === undefined ? LIST_THROTTLE_MS : PULL_THROTTLE_MS;
      await new Promise((resolve) => setTimeout(resolve, throttleMs));
    }
    refreshStatesByQuery.delete(query);
  }

  function refreshPullQueries(pullId?: number): void {
    for (const query of cache.getAll()) if (isAffectedByPull(query, pullId)) void refreshQuery(query);
  }

  function refreshLessons(): void {
    for (const query of cache.findAll({ queryKey: [["lessons"]] })) void refreshQuery(query);
  }

  function pruneExpiredChanges(): void {
    for (const [pullId, changedAt] of changeTimesByPullId)
      if (Date.now() - changedAt > HYDRATION_WINDOW_MS) changeTimesByPullId.delete(pullId);
  }

  return {
    onPullChanged(pullId) {
      pruneExpiredChanges();
      changeTimesByPullId.set(pullId, Date.now());
      refreshPullQueries(pullId);
    },
    onLessonsChanged: refreshLessons,
    refreshAllQueries() {
      refreshPullQueries();
      refreshLessons();
    },
    stop: cache.subscribe(({ type, query }) => {
      if (type !== "observerAdded") return;
      pruneExpiredChanges();
      if ([...changeTimesByPullId.keys()].some((pullId) => isAffectedByPull(query, pullId)))
        void refreshQuery(query);
    }),
  };
}

function getQueryPullId({ queryKey }: Query): number | undefined {
  return (queryKey as OperationKey)[1]?.input?.pullId;
}

/** Whether `query` depends on `pullId`, or on any pull request if `pullId` is undefined. */
function isAffectedByPull(query: Query, pullId?: number): boolean {
  if (query.meta?.isLive === false) return false;
  const queryPullId = getQueryPullId(query);
  if (queryPullId !== undefined) return queryPullId === (pullId ?? queryPullId);
  return LIST_ROUTER_KEYS.includes((query.queryKey as OperationKey)[0][0] ?? "");
}
