import type { ReactNode } from "react";
import { Button } from "#/components/ui/button.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { Skeleton } from "#/components/ui/states.tsx";

/** Renders the loading or error state of `query`, which reads code from the mirror. */
export function CodePlaceholder({
  query,
}: {
  query: { error: Error | null; refetch(): unknown };
}): ReactNode {
  if (!query.error) {
    return (
      <div role="status" aria-label="Loading the code" className="space-y-2.5 p-4">
        {["w-2/5", "w-3/5", "w-1/2", "w-1/4", "w-1/3"].map((widthClass) => (
          <Skeleton key={widthClass} className={`h-2.5 ${widthClass}`} />
        ))}
      </div>
    );
  }
  const retryButton = (
    <Button size="sm" onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return (
    <div className="p-3">
      <Notice tone="warning" title="The code cannot be shown" action={retryButton}>
        {query.error.message}
      </Notice>
    </div>
  );
}
