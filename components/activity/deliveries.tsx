import { useInfiniteQuery } from "@tanstack/react-query";
import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { PagedList } from "#/components/lists/paged-list.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { STATUS_STYLES, StatusExplanation } from "#/components/lists/pull-status.tsx";
import { List } from "#/components/ui/list.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { SYNC_EVENT } from "#/lib/domain/records/delivery.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { EventRow, EventScopeName, getEventHref } from "./event-row.tsx";
import { RetryButton } from "./retry-button.tsx";
import { POLLING_OPTIONS, STATUS_INDICATORS } from "./status-indicators.ts";

type Delivery = ApiOutputs["activity"]["deliveries"]["items"][number];

export function Deliveries(filters: {
  repositoryId: number | null;
  pullId: number | null;
  withRoutine: boolean; // The API's field: whether to include the App's own events and ignored CI events.
}): ReactNode {
  const query = useInfiniteQuery(
    useApi().activity.deliveries.infiniteOptions({ ...buildPagedOptions(filters), ...POLLING_OPTIONS }),
  );
  const emptyState = (
    <EmptyState icon={Webhook} title="No deliveries yet">
      Each webhook from GitHub appears here, and so does work that polling finds.
    </EmptyState>
  );
  return (
    <PagedList query={query} emptyState={emptyState}>
      {(deliveries) => (
        <List aria-label="Deliveries">
          {deliveries.map((delivery) => (
            <DeliveryRow key={delivery.id} delivery={delivery} />
          ))}
        </List>
      )}
    </PagedList>
  );
}

function DeliveryRow({ delivery }: { delivery: Delivery }): ReactNode {
  const { retryDelivery } = useApi().activity;
  const { id, event, action, sender, status, outcome, reviewStatus, repository, pull } = delivery;
  return (
    <EventRow
      indicator={
        reviewStatus
          ? { ...STATUS_STYLES[reviewStatus.code], label: reviewStatus.label }
          : STATUS_INDICATORS[status]
      }
      title={
        <span className={status === "passed" ? "text-muted" : undefined}>
          {outcome ?? "Queued"}
          {reviewStatus && ` · ${reviewStatus.label}`}
        </span>
      }
      href={getEventHref(delivery)}
      metadata={
        <>
          <span className="wrap-anywhere">
            {event === SYNC_EVENT ? (
              action === "retry" ? (
                "Automatic retry"
              ) : (
                "Found by polling"
              )
            ) : (
              <code className="text-[0.6875rem]">{action ? `${event}.${action}` : event}</code>
            )}
            {sender && ` by ${sender}`}
          </span>
          <EventScopeName repository={repository} pull={pull} />
        </>
      }
      timeLabel={<RelativeTime date={delivery.receivedAt} />}
      action={
        status === "failed" &&
        pull && (
          <RetryButton
            repository={repository}
            onRetry={() => retryDelivery.call({ pullId: pull.id, deliveryId: id })}
          />
        )
      }
    >
      {reviewStatus && <StatusExplanation status={reviewStatus} />}
    </EventRow>
  );
}
