import { useInfiniteQuery } from "@tanstack/react-query";
import { Bell } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { PagedList } from "#/components/lists/paged-list.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { formatPlural } from "#/components/ui/format.ts";
import { List } from "#/components/ui/list.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { ErrorText, EventRow, EventScopeName, getEventHref } from "./event-row.tsx";
import { RetryButton } from "./retry-button.tsx";
import { POLLING_OPTIONS, STATUS_INDICATORS } from "./status-indicators.ts";

type Notification = ApiOutputs["activity"]["notifications"]["items"][number];

const TITLE_PREFIXES = { sent: "Sent to", pending: "Sending to", failed: "Not delivered to" };

export function Notifications(filters: {
  repositoryId: number | null;
  status: Notification["status"] | null;
}): ReactNode {
  const query = useInfiniteQuery(
    useApi().activity.notifications.infiniteOptions({ ...buildPagedOptions(filters), ...POLLING_OPTIONS }),
  );
  const emptyState = (
    <EmptyState icon={Bell} title={`No ${filters.status ?? ""} notifications`}>
      Messages to the chat channels and webhooks in a repository's policy appear here.
    </EmptyState>
  );
  return (
    <PagedList query={query} emptyState={emptyState}>
      {(notifications) => (
        <List aria-label="Notifications">
          {notifications.map((notification) => (
            <NotificationRow key={notification.id} notification={notification} />
          ))}
        </List>
      )}
    </PagedList>
  );
}

function NotificationRow({ notification }: { notification: Notification }): ReactNode {
  const { retryNotification } = useApi().activity;
  const { id, channel, event, status, attempts: attemptCount, error, repository, pull } = notification;
  return (
    <EventRow
      indicator={STATUS_INDICATORS[status]}
      title={
        <>
          {TITLE_PREFIXES[status]} <span className="font-medium">{channel}</span>
        </>
      }
      href={getEventHref(notification)}
      metadata={
        <>
          <code className="text-[0.6875rem]">{event}</code>
          <EventScopeName repository={repository} pull={pull} />
          {attemptCount > 1 && <span>{formatPlural(attemptCount, "try", "tries")}</span>}
        </>
      }
      timeLabel={<RelativeTime date={notification.createdAt} />}
      action={
        error && (
          <RetryButton
            repository={repository}
            onRetry={() => retryNotification.call({ pullId: pull.id, notificationId: id })}
          />
        )
      }
    >
      <ErrorText>{error}</ErrorText>
    </EventRow>
  );
}
