import type { ReactNode } from "react";
import { Cost } from "#/components/pull/cost.tsx";
import { Badge } from "#/components/ui/badge.tsx";
import { formatDollars, formatPlural } from "#/components/ui/format.ts";
import { List, ListRow, RowLink, RowMetadata } from "#/components/ui/list.tsx";
import { Metric, Metrics } from "#/components/ui/metric.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { DecisionBadge, SeverityBadge } from "#/components/ui/review-badges.tsx";
import { Spinner } from "#/components/ui/spinner.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

type TrialResponse = NonNullable<ApiOutputs["repositories"]["trial"]["get"]["trial"]>;
type TrialReview = TrialResponse["reviews"][number];

const MAX_LISTED_FINDINGS = 5;

export function TrialResults({ trial, limitUsd }: { trial: TrialResponse; limitUsd: number }): ReactNode {
  const { reviews, costUsd, startedBy, startedAt, isActive } = trial;
  const forecast = isActive ? null : trial.forecast;
  const findings = reviews.flatMap((review) => review.findings);
  const criticalFindingCount = findings.filter(({ severity }) => severity === "P0").length;
  const completedReviewCount = reviews.filter(({ status }) => status === "complete").length;
  return (
    <div className="space-y-3">
      <Metrics>
        <Metric
          label="Reviewed"
          value={`${completedReviewCount} of ${reviews.length}`}
          hint={
            <>
              By {startedBy}, <RelativeTime date={startedAt} />
            </>
          }
        />
        <Metric label="Findings" value={findings.length} hint={`${criticalFindingCount} critical`} />
        <Metric
          label="Cost"
          value={<Cost dollars={costUsd} isEstimate={reviews.some(({ isEstimate }) => isEstimate)} />}
          hint={forecast ? `${formatDollars(forecast.perReview)} a review` : "So far"}
        />
        <Metric
          label="Forecast for a month"
          value={forecast ? formatDollars(forecast.perMonth) : "–"}
          hint={
            forecast
              ? `${formatDollars(forecast.low)} to ${formatDollars(forecast.high)}`
              : isActive
                ? "Once the reviews end"
                : "No review was completed"
          }
        />
      </Metrics>
      {forecast && forecast.perMonth > limitUsd && (
        <Notice tone="warning">
          That is more than the account's limit of {formatDollars(limitUsd)} a month.
        </Notice>
      )}
      <List>
        {reviews.map((review) => (
          <ReviewRow key={review.pullId} review={review} />
        ))}
      </List>
      {forecast && (
        <p className="text-muted text-xs">
          The forecast is {formatPlural(forecast.pullsPerMonth, "pull request")} a month ({forecast.opened}{" "}
          opened in the last {formatPlural(forecast.days, "day")}) at the mean cost of{" "}
          {formatPlural(forecast.reviews, "review")}. Its range takes the cheapest and the dearest. It counts
          one review each: later pushes, replies and fixes come on top.
        </p>
      )}
    </div>
  );
}

function ReviewRow({ review }: { review: TrialReview }): ReactNode {
  const { pullId, number, title, status, reason, costUsd, findings } = review;
  return (
    <ListRow className="flex-col items-stretch! gap-y-1.5">
      <div className="flex items-start gap-3">
        <div className="min-w-0 flex-1">
          <RowLink href={`/pulls/${pullId}`} className="wrap-anywhere">
            {title}
          </RowLink>
          <RowMetadata>
            <span>#{number}</span>
            {status === "complete" && (
              <span>{findings.length > 0 ? formatPlural(findings.length, "finding") : "No findings"}</span>
            )}
            <span className="tabular-nums">
              <Cost dollars={costUsd} isEstimate={review.isEstimate} />
            </span>
            {reason && <span className="wrap-anywhere">{reason}</span>}
          </RowMetadata>
        </div>
        <ReviewStatusBadge review={review} />
      </div>
      {findings.slice(0, MAX_LISTED_FINDINGS).map(({ number, severity, title, location }) => (
        <p key={number} className="flex gap-2">
          <SeverityBadge severity={severity} />
          <span className="wrap-anywhere min-w-0">
            <span className="mr-1">{title}</span>{" "}
            <span className="font-mono text-muted text-xs">{location}</span>
          </span>
        </p>
      ))}
      {findings.length > MAX_LISTED_FINDINGS && (
        <p className="text-muted text-xs">And {findings.length - MAX_LISTED_FINDINGS} more</p>
      )}
    </ListRow>
  );
}

function ReviewStatusBadge({ review: { status, verdict, decision } }: { review: TrialReview }): ReactNode {
  if (status === "complete" && decision) return <DecisionBadge decision={decision} verdict={verdict} />;
  if (status === "stopped") return <Badge>Stopped</Badge>;
  if (status === "incomplete") return <Badge tone="warning">Incomplete</Badge>;
  if (status === "waiting") return <Badge tone="warning">Waiting for quota</Badge>;
  return (
    <Badge tone="accent">
      <Spinner />
      {status === "queued" ? "Queued" : "Reviewing"}
    </Badge>
  );
}
