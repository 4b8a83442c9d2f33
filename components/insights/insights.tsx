"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { SegmentedControl } from "#/components/ui/choice.tsx";
import { Select } from "#/components/ui/input.tsx";
import { Page, PageHeader } from "#/components/ui/page.tsx";
import { QueryBoundary } from "#/components/ui/states.tsx";
import { buildInsightsInput, INSIGHTS_PARAMS, PERIOD_DAY_COUNTS } from "./params.ts";
import { InsightsReport } from "./report.tsx";

export function Insights(): ReactNode {
  const [params, setParams] = useQueryStates(INSIGHTS_PARAMS);
  const query = useQuery(
    useApi().insights.get.queryOptions({
      input: buildInsightsInput(params),
      placeholderData: keepPreviousData,
    }),
  );
  const filterControls = (
    <>
      <Select
        aria-label="Repository"
        className="max-w-52"
        value={params.repository ?? ""}
        onChange={({ target }) => setParams({ repository: Number(target.value) || null })}
      >
        <option value="">All repositories</option>
        {query.data?.repositories.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
      <SegmentedControl
        label="Period"
        value={String(params.days)}
        onChange={(selectedValue) =>
          setParams({ days: PERIOD_DAY_COUNTS.find((dayCount) => String(dayCount) === selectedValue) })
        }
        options={PERIOD_DAY_COUNTS.map((dayCount) => ({
          value: String(dayCount),
          label: dayCount === 365 ? "Year" : `${dayCount} days`,
        }))}
      />
    </>
  );
  return (
    <Page>
      <PageHeader
        title="Insights"
        description="What the reviews took, and what came of their findings."
        actions={filterControls}
      />
      <QueryBoundary query={query}>
        {(insights) => <InsightsReport insights={insights} repositoryId={params.repository} />}
      </QueryBoundary>
    </Page>
  );
}
