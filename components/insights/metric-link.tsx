import Link from "next/link";
import type { ReactNode } from "react";
import { buildFindingsHref, type FindingFilters } from "#/components/findings/params.ts";
import { KEPT_OUTCOMES } from "#/lib/domain/findings/outcome.ts";
import type { FindingCounts } from "#/lib/domain/insights/metrics.ts";

export const KEPT_OUTCOMES_FILTER = { outcome: KEPT_OUTCOMES.join() };

export function countKeptFindings(findingCounts: FindingCounts): number {
  return KEPT_OUTCOMES.reduce((sum, outcome) => sum + findingCounts[outcome], 0);
}

/** Links a metric to the findings that it was computed from. */
export function MetricLink({
  filters,
  children,
}: {
  filters: FindingFilters;
  children: ReactNode;
}): ReactNode {
  return (
    <Link
      href={buildFindingsHref(filters)}
      prefetch={false}
      className="inline-block min-w-6 underline decoration-border-strong decoration-1 underline-offset-3 hover:text-accent hover:decoration-accent"
    >
      {children}
    </Link>
  );
}
