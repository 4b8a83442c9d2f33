"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowRight, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "#/components/ui/badge.tsx";
import { Button } from "#/components/ui/button.tsx";
import { formatCount, formatPlural } from "#/components/ui/format.ts";
import { List, ListRow, RowLink, RowMetadata } from "#/components/ui/list.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { DecisionBadge } from "#/components/ui/review-badges.tsx";
import { Spinner } from "#/components/ui/spinner.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { PolicyReplay } from "./use-policy-calls.ts";

const INITIAL_ROW_COUNT = 5;

export function summarizeReplay({
  reviews: reviewCount,
  changed: changedDecisionCount,
}: PolicyReplay): string {
  if (reviewCount === 0) return "There are no past decisions to try this on";
  return `${formatCount(changedDecisionCount)} of ${formatPlural(reviewCount, "past decision")} would change`;
}

export function ReplayPanel({ query }: { query: UseQueryResult<PolicyReplay> | null }): ReactNode {
  return (
    <section
      id="replay"
      aria-label="Replay"
      className="scroll-mt-24 space-y-3 rounded-b-lg bg-subtle px-4 py-3.5 sm:px-5"
    >
      <div className="space-y-0.5">
        <h3 className="flex items-center gap-1.5 font-medium">
          <History className="size-3.5 text-muted" />
          {query?.data ? `Replay: ${summarizeReplay(query.data)}` : "Replay"}
          {query?.isFetching && <Spinner className="text-muted" />}
        </h3>
        <p className="text-muted text-xs">{explainReplay(query?.data)}</p>
      </div>
      {query?.error && (
        <Notice
          tone="danger"
          action={
            <Button size="sm" onClick={() => query.refetch()}>
              Try again
            </Button>
          }
        >
          {query.error.message}
        </Notice>
      )}
      {query?.data && query.data.changed > 0 && (
        <div className={clsx("space-y-3", query.isPlaceholderData && "opacity-60")}>
          <DecisionChanges replay={query.data} />
        </div>
      )}
    </section>
  );
}

function explainReplay(replay?: PolicyReplay): string {
  if (!replay)
    return "Change a rule or a threshold to see, before you save, which past decisions it would have changed.";
  if (replay.reviews === 0) return "Reviews count here once they have run, and so do those of a trial.";
  const regradedText =
    replay.regraded > 0 ? `${formatPlural(replay.regraded, "finding")} would count differently. ` : "";
  return `${regradedText}Compared with the saved policy, from stored findings and with no model call. Users' severity changes and overrides still apply.`;
}

function DecisionChanges({
  replay: { shifts: transitions, changes, changed: changedDecisionCount },
}: {
  replay: PolicyReplay;
}): ReactNode {
  const [isExpanded, setIsExpanded] = useState(false);
  const visibleChanges = isExpanded ? changes : changes.slice(0, INITIAL_ROW_COUNT);
  return (
    <>
      {changedDecisionCount > 1 && (
        <div className="flex flex-wrap gap-x-6 gap-y-1.5">
          {transitions.map((transition) => (
            <span key={transition.before + transition.after} className="flex items-center gap-2">
              <span className="font-medium tabular-nums">{formatCount(transition.count)} ×</span>
              <DecisionTransition {...transition} />
            </span>
          ))}
        </div>
      )}
      <List>
        {visibleChanges.map((change) => (
          <ListRow key={`${change.pullId} ${change.iteration}`} className="flex-wrap items-start">
            <div className="min-w-0 flex-1 basis-60 space-y-0.5">
              <RowLink href={`/pulls/${change.pullId}`} className="wrap-anywhere">
                {change.title}
              </RowLink>
              <RowMetadata>
                <span>
                  {change.repository}#{change.number}
                </span>
                {change.isTrial ? <Badge>Trial</Badge> : <span>Iteration {change.iteration}</span>}
                <RelativeTime date={change.endedAt} />
              </RowMetadata>
              {change.findings.map(({ number, title, before: oldSeverity, after: newSeverity }) => (
                <p key={number} className="wrap-anywhere text-xs">
                  <span className="font-medium">
                    {oldSeverity ?? "Ignored"} → {newSeverity ?? "ignored"}
                  </span>{" "}
                  <span className="text-muted">
                    F-{number} {title}
                  </span>
                </p>
              ))}
            </div>
            <DecisionTransition {...change} />
          </ListRow>
        ))}
      </List>
      {visibleChanges.length < changes.length ? (
        <Button size="sm" onClick={() => setIsExpanded(true)}>
          Show {changes.length - visibleChanges.length} more
        </Button>
      ) : (
        changedDecisionCount > visibleChanges.length && (
          <p className="text-muted text-xs">These are the newest {visibleChanges.length}.</p>
        )
      )}
    </>
  );
}

function DecisionTransition({
  before: oldDecision,
  after: newDecision,
}: Pick<PolicyReplay["shifts"][number], "before" | "after">): ReactNode {
  return (
    <span className="flex items-center gap-1.5">
      <DecisionBadge decision={oldDecision} />
      <ArrowRight role="img" aria-label="becomes" className="size-3 text-muted" />
      <DecisionBadge decision={newDecision} />
    </span>
  );
}
