import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "#/components/ui/button.tsx";
import { EmptyState, QueryBoundary } from "#/components/ui/states.tsx";

type PagedListProps<Item> = {
  query: UseInfiniteQueryResult<InfiniteData<{ items: Item[] }>>;
  emptyState: ReactNode;
  children(items: Item[]): ReactNode;
};

export function PagedList<Item>({ query, emptyState, children }: PagedListProps<Item>): ReactNode {
  return (
    <QueryBoundary query={query}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items);
        return (
          <div
            aria-busy={query.isPlaceholderData}
            className="space-y-6 transition-opacity aria-busy:opacity-60 aria-busy:delay-200"
          >
            {items.length > 0 ? children(items) : emptyState}
            {query.hasNextPage && (
              <div className="text-center">
                <Button isPending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                  {query.isFetchNextPageError ? "That did not load. Try again" : "Show more"}
                </Button>
              </div>
            )}
          </div>
        );
      }}
    </QueryBoundary>
  );
}

export function NoMatch({ onClear }: { onClear(): void }): ReactNode {
  return (
    <EmptyState
      icon={SearchX}
      title="Nothing matches"
      action={<Button onClick={onClear}>Clear the filters</Button>}
    >
      Try fewer words or fewer filters.
    </EmptyState>
  );
}
