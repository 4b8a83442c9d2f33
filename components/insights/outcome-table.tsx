import { type ReactNode, useState } from "react";
import { OUTCOME_DISPLAYS } from "#/components/findings/outcomes.ts";
import type { FindingFilters } from "#/components/findings/params.ts";
import { ReactionIcon } from "#/components/findings/reaction-icon.tsx";
import { Cost } from "#/components/pull/cost.tsx";
import { Button } from "#/components/ui/button.tsx";
import { formatCount } from "#/components/ui/format.ts";
import { Section } from "#/components/ui/page.tsx";
import { Table, Td, Th } from "#/components/ui/table.tsx";
import { FINDING_OUTCOMES, KEPT_OUTCOMES } from "#/lib/domain/findings/outcome.ts";
import { REACTIONS } from "#/lib/domain/findings/reactions.ts";
import type { FindingCounts } from "#/lib/domain/insights/metrics.ts";
import { Legend } from "./legend.tsx";
import { countKeptFindings, KEPT_OUTCOMES_FILTER, MetricLink } from "./metric-link.tsx";

/** `filters` select the findings of the row. `dollars` is the API's field for the cost of its model calls. */
type OutcomeRow = {
  name: string;
  findings: FindingCounts;
  filters: FindingFilters;
  dollars?: number;
  isEstimate?: boolean;
};

type CountColumn = {
  key: string;
  heading: ReactNode;
  columnFilters: FindingFilters;
  getCount(findingCounts: FindingCounts): number;
};

const COUNT_COLUMNS: CountColumn[] = [
  { key: "kept", heading: "Kept", columnFilters: KEPT_OUTCOMES_FILTER, getCount: countKeptFindings },
  ...FINDING_OUTCOMES.map((outcome) => ({
    key: outcome,
    heading: OUTCOME_DISPLAYS[outcome].label,
    columnFilters: { outcome },
    getCount: (findingCounts: FindingCounts) => findingCounts[outcome],
  })),
  ...REACTIONS.map((reaction) => ({
    key: reaction,
    heading: <ReactionIcon reaction={reaction} />,
    columnFilters: { reaction },
    getCount: (findingCounts: FindingCounts) => findingCounts[reaction],
  })),
];

/** The number of initially visible rows. It is limited because `rows` is unbounded, and a row has up to ten links. */
const COLLAPSED_ROW_COUNT = 10;

export function OutcomeTable({
  title,
  groupHeading,
  rows,
}: {
  title: string;
  groupHeading: string;
  rows: OutcomeRow[];
}): ReactNode {
  const [isExpanded, setExpanded] = useState(false);
  if (rows.length === 0) return null;
  const visibleRows = isExpanded ? rows : rows.slice(0, COLLAPSED_ROW_COUNT);
  const hasCost = rows.some(({ dollars: costDollars }) => costDollars !== undefined);
  return (
    <Section
      title={title}
      actions={
        <div className="max-sm:hidden">
          <Legend entries={KEPT_OUTCOMES.map((outcome) => OUTCOME_DISPLAYS[outcome])} />
        </div>
      }
    >
      <Table label={title}>
        <thead>
          <tr>
            <Th className="min-w-40 sm:w-56">{groupHeading}</Th>
            <Th className="max-sm:hidden">Outcomes</Th>
            {hasCost && (
              <Th isNumeric className="w-16">
                Cost
              </Th>
            )}
            {COUNT_COLUMNS.map(({ key, heading }) => (
              <Th key={key} isNumeric className="w-12 whitespace-normal! pl-1">
                {heading}
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {visibleRows.map(
            ({ name, findings: findingCounts, filters, dollars: costDollars = 0, isEstimate = false }) => (
              <tr key={name}>
                <Td className="wrap-anywhere font-medium">{name}</Td>
                <Td className="max-sm:hidden">
                  <OutcomeBar findingCounts={findingCounts} />
                </Td>
                {hasCost && (
                  <Td isNumeric>
                    <MetricLink filters={filters}>
                      <Cost dollars={costDollars} isEstimate={isEstimate} />
                    </MetricLink>
                  </Td>
                )}
                {COUNT_COLUMNS.map(({ key, columnFilters, getCount }) => (
                  <Td key={key} isNumeric className="pl-1">
                    {getCount(findingCounts) === 0 ? (
                      <span className="text-muted">0</span>
                    ) : (
                      <MetricLink filters={{ ...filters, ...columnFilters }}>
                        {formatCount(getCount(findingCounts))}
                      </MetricLink>
                    )}
                  </Td>
                ))}
              </tr>
            ),
          )}
        </tbody>
      </Table>
      {rows.length > COLLAPSED_ROW_COUNT && (
        <Button onClick={() => setExpanded(!isExpanded)}>
          {isExpanded ? `Show the first ${COLLAPSED_ROW_COUNT}` : `Show all ${formatCount(rows.length)}`}
        </Button>
      )}
    </Section>
  );
}

function OutcomeBar({ findingCounts }: { findingCounts: FindingCounts }): ReactNode {
  return (
    <div aria-hidden className="flex h-2 gap-px overflow-hidden rounded-full">
      {KEPT_OUTCOMES.filter((outcome) => findingCounts[outcome] > 0).map((outcome) => (
        <div
          key={outcome}
          style={{ flexGrow: findingCounts[outcome], background: OUTCOME_DISPLAYS[outcome].color }}
        />
      ))}
    </div>
  );
}
