import type { UseQueryResult } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { formatCount, formatPlural } from "#/components/ui/format.ts";
import { List } from "#/components/ui/list.tsx";
import { EmptyState, QueryBoundary } from "#/components/ui/states.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { ErrorText, EventRow, EventScopeName, getEventHref } from "./event-row.tsx";
import { RetryButton } from "./retry-button.tsx";
import { STATUS_INDICATORS } from "./status-indicators.ts";

type JobList = ApiOutputs["activity"]["jobs"];
type Job = JobList["items"][number];

const QUEUE_DESCRIPTIONS: Record<Job["queue"], string> = {
  sync: "Read the pull request and update GitHub",
  iterate: "Review or respond",
  probe: "See whether the model answers again",
  explain: "Explain a failed CI job",
  sweep: "Look for changes that no webhook announced",
  notify: "Send a notification",
};

export function Jobs({ query }: { query: UseQueryResult<JobList> }): ReactNode {
  return (
    <QueryBoundary query={query}>
      {({ items: jobs, total: totalJobCount }) =>
        totalJobCount === 0 ? (
          <EmptyState icon={ListChecks} title="All caught up">
            A job is listed while it waits, runs or keeps failing. What it did is on its pull request's page.
          </EmptyState>
        ) : (
          <>
            <List aria-label="Jobs">
              {jobs.map((job) => (
                <JobRow key={job.id} job={job} />
              ))}
            </List>
            {totalJobCount > jobs.length && (
              <p className="text-center text-muted">And {formatCount(totalJobCount - jobs.length)} more.</p>
            )}
          </>
        )
      }
    </QueryBoundary>
  );
}

function DueTime({ dueAt }: { dueAt: string }): ReactNode {
  const isDueWithinMinute = new Date(dueAt).getTime() - Date.now() < 60_000;
  return isDueWithinMinute ? (
    "Due shortly"
  ) : (
    <>
      Due <RelativeTime date={dueAt} />
    </>
  );
}

function JobRow({ job }: { job: Job }): ReactNode {
  const { retryJobs, retryAllJobs } = useApi().activity;
  const { queue, status, failures: failureCount, error, dueAt, repository, pull } = job;
  const retryJob = (): Promise<unknown> => (pull ? retryJobs.call({ pullId: pull.id }) : retryAllJobs.call());
  return (
    <EventRow
      indicator={STATUS_INDICATORS[status]}
      title={job.isRecovery ? "Ask GitHub for webhooks that did not arrive" : QUEUE_DESCRIPTIONS[queue]}
      href={getEventHref(job)}
      metadata={
        <>
          <code className="text-[0.6875rem]">{queue}</code>
          <EventScopeName repository={repository} pull={pull} />
          {failureCount > 0 && (
            <span>Failed {failureCount === 1 ? "once" : formatPlural(failureCount, "time")}</span>
          )}
        </>
      }
      timeLabel={status === "running" ? "Running" : <DueTime dueAt={dueAt} />}
      action={status === "failed" && <RetryButton repository={repository} onRetry={retryJob} />}
    >
      <ErrorText>{error}</ErrorText>
    </EventRow>
  );
}
