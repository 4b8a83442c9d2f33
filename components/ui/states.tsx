import clsx from "clsx";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { RequestError } from "#/components/data/query-client.ts";
import { Button } from "./button.tsx";
import { List, ListRow } from "./list.tsx";

type EmptyStateProps = { icon?: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

/** The placeholder for an empty view. `children` describes the user's next step. */
export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center rounded-lg border bg-surface px-6 py-14 text-center">
      {Icon && (
        <div className="mb-3 grid size-10 place-items-center rounded-lg border bg-subtle text-muted">
          <Icon className="size-5" />
        </div>
      )}
      <p className="font-medium text-base">{title}</p>
      {children && <div className="wrap-anywhere mt-1 max-w-sm text-balance text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

function ErrorState({ error, onRetry }: { error: { message: string }; onRetry?: () => void }): ReactNode {
  return (
    <div role="alert">
      <EmptyState
        icon={CircleAlert}
        title="This did not load"
        action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
      >
        {error.message}
      </EmptyState>
    </div>
  );
}

export function Skeleton({ className }: { className: string }): ReactNode {
  return <div className={clsx("rounded bg-hover motion-safe:animate-pulse", className)} />;
}

const LINE_WIDTH_CLASSES = ["w-2/5", "w-3/5", "w-1/3", "w-1/2", "w-1/4"];

function LoadingState(): ReactNode {
  return (
    <div role="status" aria-label="Loading">
      <List aria-hidden>
        {LINE_WIDTH_CLASSES.map((widthClass) => (
          <ListRow key={widthClass} className="h-14">
            <Skeleton className="size-4" />
            <Skeleton className={clsx("h-3", widthClass)} />
            <Skeleton className="ml-auto h-3 w-12" />
          </ListRow>
        ))}
      </List>
    </div>
  );
}

type QueryState<Data> = { data: Data | undefined; error: RequestError | null; refetch(): unknown };

/** Renders `query.data`. Retains the previous data if a refetch fails, unless the error status is 403 or 404. */
export function QueryBoundary<Data>({
  query,
  children,
}: {
  query: QueryState<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  const isAccessDenied = query.error?.status === 403 || query.error?.status === 404;
  if (query.data !== undefined && !isAccessDenied) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <LoadingState />;
}
