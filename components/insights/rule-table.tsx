import type { ReactNode } from "react";
import type { FindingFilters } from "#/components/findings/params.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { OutcomeTable } from "./outcome-table.tsx";

type RuleTableProps = {
  title: string;
  countsByRule: ApiOutputs["insights"]["get"]["byRule"];
  filters: FindingFilters;
};

export function RuleTable({ title, countsByRule, filters }: RuleTableProps): ReactNode {
  const rows = countsByRule.map((row) => ({ ...row, filters: { ...filters, rule: row.name } }));
  return <OutcomeTable title={title} groupHeading="Rule" rows={rows} />;
}
