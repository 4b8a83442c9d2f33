import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { RuleTable } from "#/components/insights/rule-table.tsx";
import { Disclosure } from "#/components/ui/disclosure.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";

const PERIOD_DAY_COUNT = 90;

export function RuleGroups({ repositoryId }: { repositoryId: number | null }): ReactNode {
  return (
    <Disclosure summary="Group by rule" summaryClassName="font-medium">
      <div className="py-2">
        <RuleCounts repositoryId={repositoryId} />
      </div>
    </Disclosure>
  );
}

function RuleCounts({ repositoryId }: { repositoryId: number | null }): ReactNode {
  const input = { days: PERIOD_DAY_COUNT, repositoryId: repositoryId ?? undefined };
  const query = useQuery(useApi().insights.get.queryOptions({ input, meta: { isLive: false } }));
  return (
    <QueryBoundary query={query}>
      {({ byRule: countsByRule, days: dailyCounts }) =>
        countsByRule.length > 0 ? (
          <RuleTable
            title={`All findings of the last ${PERIOD_DAY_COUNT} days, by rule`}
            countsByRule={countsByRule}
            filters={{ repositoryId, from: dailyCounts[0]?.day }}
          />
        ) : (
          <p className="text-muted">
            No finding of the last {PERIOD_DAY_COUNT} days names a rule. Add rules in the policy.
          </p>
        )
      }
    </QueryBoundary>
  );
}
