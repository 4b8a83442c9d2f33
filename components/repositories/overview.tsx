"use client";

import type { ReactNode } from "react";
import { StatusExplanation } from "#/components/lists/pull-status.tsx";
import { humanizeIdentifier } from "#/components/policy/labels.ts";
import { formatDollars, formatPlural } from "#/components/ui/format.ts";
import { Metric, Metrics } from "#/components/ui/metric.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { TextLink } from "#/components/ui/text.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { ConnectCard } from "./connect-card.tsx";
import { ConnectionCard, ResumeButton } from "./connection-card.tsx";
import { isDisconnectedOrRemoved, type Repository } from "./status.tsx";
import { Trial } from "./trial.tsx";
import { useRepository } from "./use-repository.ts";

export function RepositoryOverview({ repositoryId }: { repositoryId: number }): ReactNode {
  return (
    <QueryBoundary query={useRepository(repositoryId)}>
      {(repository) => <OverviewSections repository={repository} />}
    </QueryBoundary>
  );
}

function OverviewSections({ repository }: { repository: Repository }): ReactNode {
  const { id, status, level, faults: healthProblems } = repository;
  const isAdmin = level === "admin";
  const isUnconfigured = status === "new" || status === "disconnected";
  return (
    <>
      <div className="space-y-3 empty:hidden">
        {status === "removed" && (
          <Notice title="The App is no longer installed here, or the repository is archived">
            Its history is kept.
          </Notice>
        )}
        {status === "paused" && (
          <Notice
            tone="warning"
            title="Tribunal is paused here"
            action={isAdmin && <ResumeButton repositoryId={id} />}
          >
            What is pushed or requested meanwhile is reviewed once an admin resumes.
          </Notice>
        )}
        {isUnconfigured && !isAdmin && (
          <Notice>An admin of this repository can connect it, and choose what Tribunal may do.</Notice>
        )}
        {healthProblems.map(({ kind, isGrave: isSevere, title, details: detailLines, pulls }) => (
          <Notice key={kind} tone={isSevere ? "danger" : "warning"} title={title}>
            {detailLines.map((line) => (
              <p key={line}>{line}</p>
            ))}
            {pulls?.map((pull) => (
              <div key={pull.id} className="mt-2">
                <p>
                  <TextLink href={`/pulls/${pull.id}`}>{`#${pull.number} ${pull.title ?? ""}`}</TextLink>:{" "}
                  {pull.status.label}
                </p>
                <StatusExplanation status={pull.status} />
              </div>
            ))}
          </Notice>
        ))}
      </div>
      {isUnconfigured && isAdmin ? (
        <ConnectCard repository={repository} />
      ) : (
        !isDisconnectedOrRemoved(repository) && <RepositoryMetrics repository={repository} />
      )}
      <Trial repository={repository} />
      {isAdmin && !isDisconnectedOrRemoved(repository) && <ConnectionCard repository={repository} />}
    </>
  );
}

function RepositoryMetrics({
  repository: {
    mode,
    respond: isRespondEnabled,
    merge: isMergeEnabled,
    lastEventAt,
    month: monthlySpending,
    faults: healthProblems,
    owner,
  },
}: {
  repository: Repository;
}): ReactNode {
  const formatToggleState = (isEnabled: boolean): string => (isEnabled && mode !== "observe" ? "on" : "off");
  return (
    <Metrics>
      <Metric
        label="Mode"
        value={humanizeIdentifier(mode)}
        hint={`Responding ${formatToggleState(isRespondEnabled)}, merging ${formatToggleState(isMergeEnabled)}`}
      />
      <Metric
        label="Health"
        value={healthProblems.length === 0 ? "Good" : formatPlural(healthProblems.length, "problem")}
        hint={healthProblems[0]?.title ?? "Reviews, permissions, policy file, spending"}
      />
      <Metric
        label="Last event"
        value={lastEventAt ? <RelativeTime date={lastEventAt} /> : "None yet"}
        hint="By webhook or polling"
      />
      <Metric
        label="Spent this month"
        value={formatDollars(monthlySpending.spentUsd)}
        hint={`Of ${formatDollars(monthlySpending.limitUsd)}, across ${owner}`}
      />
    </Metrics>
  );
}
