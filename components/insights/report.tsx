import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { toSentenceCase } from "#/components/pull/labels.tsx";
import { LinkButton } from "#/components/ui/button.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import { addDays } from "#/lib/domain/insights/days.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { Budgets } from "./budgets.tsx";
import { DailyChart } from "./daily-chart.tsx";
import { ActivityMetrics, PrimaryMetrics } from "./metrics.tsx";
import { OutcomeTable } from "./outcome-table.tsx";
import { RuleTable } from "./rule-table.tsx";
import { COST_PLOT, DECISIONS_PLOT, DURATION_PLOT } from "./series.ts";

type ReportProps = { insights: ApiOutputs["insights"]["get"]; repositoryId: number | null };

export function InsightsReport({ insights, repositoryId }: ReportProps): ReactNode {
  const {
    total: currentTotals,
    previous: previousTotals,
    days: dailyTotals,
    budgets,
    byRepository: totalsByRepository,
    byReviewer: countsByReviewer,
    byRule: countsByRule,
    byCategory: countsByCategory,
  } = insights;
  const firstDay = dailyTotals[0]?.day ?? "";
  const filters = { repositoryId, from: firstDay, to: addDays(firstDay, dailyTotals.length - 1) };
  const previousFilters = {
    repositoryId,
    from: addDays(firstDay, -dailyTotals.length),
    to: addDays(firstDay, -1),
  };
  const primaryMetrics = (
    <PrimaryMetrics
      currentPeriod={{ totals: currentTotals, filters }}
      previousPeriod={{ totals: previousTotals, filters: previousFilters }}
      dayCount={dailyTotals.length}
    />
  );
  if (totalsByRepository.length === 0) {
    return (
      <div className="space-y-3">
        {previousTotals.reviews > 0 && primaryMetrics}
        <EmptyState
          icon={ChartColumn}
          title="No reviews in this period"
          action={<LinkButton href="/repositories">Repositories</LinkButton>}
        >
          Choose a longer period, or open a pull request in a connected repository.
        </EmptyState>
        {budgets.length > 0 && <Budgets budgets={budgets} />}
      </div>
    );
  }
  const chartProps = { dailyTotals, repositoryId };
  return (
    <>
      <div className="space-y-3">
        {primaryMetrics}
        <ActivityMetrics totals={currentTotals} filters={filters} />
      </div>
      <div className="grid gap-3 lg:grid-cols-2">
        <DailyChart title="Reviews" {...chartProps} {...DECISIONS_PLOT} />
        <DailyChart title="Time to review" {...chartProps} {...DURATION_PLOT} />
        <DailyChart title="Cost" {...chartProps} {...COST_PLOT} />
        <Budgets budgets={budgets} />
      </div>
      <OutcomeTable
        title="Cost and findings by repository"
        groupHeading="Repository"
        rows={totalsByRepository.map((row) => ({ ...row, filters: { ...filters, repositoryId: row.id } }))}
      />
      <OutcomeTable
        title="Findings by reviewer"
        groupHeading="Reviewer"
        rows={countsByReviewer.map(({ name, findings }) => ({
          name: formatRoleName(name),
          findings,
          filters: { ...filters, reviewer: name },
        }))}
      />
      <RuleTable title="Findings by rule" countsByRule={countsByRule} filters={filters} />
      <OutcomeTable
        title="Findings by category"
        groupHeading="Category"
        rows={countsByCategory.map(({ name, findings }) => ({
          name: toSentenceCase(name),
          findings,
          filters: { ...filters, category: name },
        }))}
      />
    </>
  );
}
