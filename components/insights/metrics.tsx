import type { ReactNode } from "react";
import type { FindingFilters } from "#/components/findings/params.ts";
import { ReactionIcon } from "#/components/findings/reaction-icon.tsx";
import { Cost } from "#/components/pull/cost.tsx";
import { formatCount } from "#/components/ui/format.ts";
import { Metric, Metrics } from "#/components/ui/metric.tsx";
import { REACTIONS } from "#/lib/domain/findings/reactions.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { countKeptFindings, KEPT_OUTCOMES_FILTER, MetricLink } from "./metric-link.tsx";
import { formatSeconds } from "./series.ts";

type PeriodTotals = ApiOutputs["insights"]["get"]["total"];

/** `filters` select the findings of the period. */
export type PeriodSummary = { totals: PeriodTotals; filters: FindingFilters };

const PRIMARY_METRICS = [
  { label: "P0 and P1 fixed before merge", outcome: "fixed" },
  { label: "Cost per fixed P0 or P1", outcome: "fixed", isCost: true },
  { label: "P0 and P1 merged unfixed", outcome: "mergedUnfixed" },
  { label: "P0 and P1 still open", outcome: "stillOpen" },
] as const;

export function PrimaryMetrics({
  currentPeriod,
  previousPeriod,
  dayCount,
}: {
  currentPeriod: PeriodSummary;
  previousPeriod: PeriodSummary;
  dayCount: number;
}): ReactNode {
  return (
    <Metrics>
      {PRIMARY_METRICS.map((metric) => {
        const { label, outcome } = metric;
        const getMetricValue = ({ totals }: PeriodSummary): number | null =>
          "isCost" in metric ? totals.dollarsPerSevereFix : totals.severeFindings[outcome];
        const renderMetricValue = (period: PeriodSummary, prefix = ""): ReactNode => {
          const value = getMetricValue(period);
          if (value === null) return `${prefix}–`;
          return (
            <MetricLink filters={{ ...period.filters, severity: "P0,P1", outcome }}>
              {prefix}
              {"isCost" in metric ? (
                <Cost dollars={value} isEstimate={period.totals.isEstimate} />
              ) : (
                formatCount(value)
              )}
            </MetricLink>
          );
        };
        return (
          <Metric
            key={label}
            label={label}
            value={
              <>
                {renderMetricValue(currentPeriod)}{" "}
                <span className="font-normal text-muted text-xs tracking-normal">
                  {formatChange(getMetricValue(previousPeriod), getMetricValue(currentPeriod))}
                </span>
              </>
            }
            hint={renderMetricValue(previousPeriod, `Previous ${dayCount} days: `)}
          />
        );
      })}
    </Metrics>
  );
}

function formatChange(previousValue: number | null, currentValue: number | null): string | null {
  if (!previousValue || currentValue === null) return null;
  return (currentValue / previousValue - 1).toLocaleString("en-US", {
    style: "percent",
    signDisplay: "exceptZero",
  });
}

export function ActivityMetrics({ totals, filters }: PeriodSummary): ReactNode {
  const {
    reviews: reviewCount,
    incomplete: incompleteReviewCount,
    medianSeconds,
    p90Seconds,
    dollars: costDollars,
    isEstimate,
    findings: findingCounts,
  } = totals;
  const keptFindingCount = countKeptFindings(findingCounts);
  const renderLink = (content: ReactNode, extraFilters?: FindingFilters): ReactNode => (
    <MetricLink filters={{ ...filters, ...extraFilters }}>{content}</MetricLink>
  );
  return (
    <Metrics>
      <Metric
        label="Reviews"
        value={renderLink(formatCount(reviewCount))}
        hint={`${formatCount(incompleteReviewCount)} incomplete`}
      />
      <Metric
        label="Time to review"
        value={medianSeconds === null ? "–" : renderLink(formatSeconds(medianSeconds))}
        hint={`Median · 90% in ${formatSeconds(p90Seconds)}`}
      />
      <Metric
        label="Cost"
        value={renderLink(<Cost dollars={costDollars} isEstimate={isEstimate} />)}
        hint={
          <>
            <Cost dollars={costDollars / Math.max(reviewCount, 1)} isEstimate={isEstimate} /> a review
          </>
        }
      />
      <Metric
        label="Findings fixed"
        value={
          keptFindingCount === 0
            ? "–"
            : renderLink(`${Math.round((100 * findingCounts.fixed) / keptFindingCount)}%`, {
                outcome: "fixed",
              })
        }
        hint={
          <>
            {formatCount(findingCounts.fixed)} of{" "}
            {renderLink(`${formatCount(keptFindingCount)} kept`, KEPT_OUTCOMES_FILTER)}
          </>
        }
      />
      <Metric
        label="Findings with reactions"
        value={
          <span className="flex flex-wrap gap-x-3">
            {REACTIONS.map((reaction) => (
              <MetricLink key={reaction} filters={{ ...filters, reaction }}>
                <ReactionIcon reaction={reaction} /> {formatCount(findingCounts[reaction])}
              </MetricLink>
            ))}
          </span>
        }
        hint="On GitHub"
      />
    </Metrics>
  );
}
