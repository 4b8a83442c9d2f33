import type { ReactNode } from "react";
import { Cost } from "#/components/pull/cost.tsx";
import { Prose } from "#/components/pull/prose.tsx";
import { scrollElementIntoView } from "#/components/pull/url-state.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { Card } from "#/components/ui/card.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { formatDollars } from "#/components/ui/format.ts";
import { Markdown } from "#/components/ui/markdown.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { DecisionBadge } from "#/components/ui/review-badges.tsx";
import { Spinner } from "#/components/ui/spinner.tsx";
import { ElapsedTime, RelativeTime } from "#/components/ui/time.tsx";
import type { IterationResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { IterationInputs } from "./inputs.tsx";
import { describeResult, IterationMessages, IterationResults } from "./results.tsx";
import { Stages } from "./stages.tsx";

type Props = {
  pull: PullResponse;
  iteration: IterationResponse;
  isOpen: boolean;
  isSelected: boolean;
  onOpenChange(isOpen: boolean): void;
};

const TRIGGER_LABELS = {
  change: "Review",
  request: "Review on request",
  reply: "Answer to replies",
  feedback: "Response",
};

export function IterationCard({ pull, iteration, isOpen, isSelected, onOpenChange }: Props): ReactNode {
  const { number, trigger, isFull, startedAt, endedAt, spending, estimate, walkthrough } = iteration;
  return (
    <Card ref={isSelected ? scrollElementIntoView : undefined} className="scroll-my-16">
      <Disclosure
        isRow
        open={isOpen}
        onOpenChange={onOpenChange}
        summaryClassName="rounded-lg px-3 py-2.5"
        summary={
          <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5 gap-y-1">
            <span className="font-semibold">Iteration {number}</span>
            <IterationStatusBadge iteration={iteration} />
            <span className="text-muted">
              {[isFull ? "Full review" : TRIGGER_LABELS[trigger], describeResult(pull, iteration)]
                .filter(Boolean)
                .join(" · ")}
            </span>
            <span className="flex gap-3 text-muted text-xs tabular-nums sm:ml-auto">
              {startedAt && <ElapsedTime startTime={startedAt} endTime={endedAt} />}
              <span>
                <Cost {...spending} />
              </span>
              {estimate && estimate.heavyDollars > 0 && iteration.status !== "complete" && (
                <span>
                  estimated {formatDollars(estimate.typicalDollars)} to {formatDollars(estimate.heavyDollars)}
                  {estimate.extraCacheDollars > 0 &&
                    `, with ${formatDollars(estimate.extraCacheDollars)} for separate caches`}
                </span>
              )}
            </span>
          </span>
        }
      >
        <div className="divide-y border-t">
          <IterationNotices iteration={iteration} />
          <IterationMessages iteration={iteration} />
          <Stages pullId={pull.id} iteration={iteration} />
          {walkthrough[0] && (
            <div className="px-4 py-3">
              <Prose className="max-w-4xl">{walkthrough[0]}</Prose>
              {walkthrough.length > 1 && (
                <Disclosure summary="The rest of the change" summaryClassName="mt-1 text-muted">
                  <Prose className="mt-1 max-w-4xl">{walkthrough.slice(1).join("\n\n")}</Prose>
                </Disclosure>
              )}
            </div>
          )}
          <IterationResults pull={pull} iteration={iteration} />
          <IterationInputs pullId={pull.id} iteration={iteration} />
        </div>
      </Disclosure>
    </Card>
  );
}

function IterationStatusBadge({
  iteration: { status, verdict, decision },
}: {
  iteration: IterationResponse;
}): ReactNode {
  switch (status) {
    case "queued":
      return <Badge>Queued</Badge>;
    case "running":
      return (
        <Badge tone="accent">
          <Spinner />
          Running
        </Badge>
      );
    case "waiting":
      return <Badge tone="warning">Waiting</Badge>;
    case "incomplete":
      return <Badge tone="warning">Incomplete</Badge>;
    case "stopped":
      return <Badge>Stopped</Badge>;
    case "complete":
      return decision ? <DecisionBadge decision={decision} verdict={verdict} /> : <Badge>Answered</Badge>;
  }
}

function IterationNotices({
  iteration: { status, reason, failures, notices, dueAt },
}: {
  iteration: IterationResponse;
}): ReactNode {
  if (!reason && failures.length + notices.length === 0) return null;
  return (
    <div className="space-y-2 p-3">
      {reason && (
        <Notice
          tone={status === "waiting" ? "warning" : "neutral"}
          title={status === "stopped" && "It was stopped"}
        >
          <Prose>{reason}</Prose>
          {status === "waiting" && (
            <p className="text-muted">
              Next try: <RelativeTime date={dueAt} />
            </p>
          )}
        </Notice>
      )}
      {failures.length > 0 && (
        <Notice tone="warning" title="Why it is incomplete">
          {failures.map((failure) => (
            <Markdown key={failure}>{failure}</Markdown>
          ))}
        </Notice>
      )}
      {notices.map((notice) => (
        <Notice key={notice}>
          <Prose>{notice}</Prose>
        </Notice>
      ))}
    </div>
  );
}
