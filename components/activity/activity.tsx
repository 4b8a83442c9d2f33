"use client";

import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import {
  ACTIVE_FILTER_CLASS,
  ChoiceFilter,
  FilterBar,
  RepositoryFilter,
} from "#/components/history/filters.tsx";
import { omitEmptyFilters } from "#/components/lists/paged-options.ts";
import { ACTIVITY_PARAMS } from "#/components/lists/params.ts";
import { Badge } from "#/components/ui/badge.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Checkbox } from "#/components/ui/choice.tsx";
import { Tabs } from "#/components/ui/tabs.tsx";
import { Deliveries } from "./deliveries.tsx";
import { Jobs } from "./jobs.tsx";
import { Notifications } from "./notifications.tsx";
import { POLLING_OPTIONS, STATUS_INDICATORS } from "./status-indicators.ts";

const STATUS_OPTIONS = (["failed", "pending", "sent"] as const).map((value) => ({
  value,
  label: STATUS_INDICATORS[value].label,
}));

export function Activity(): ReactNode {
  const [{ tab, repositoryId, pullId, withRoutine, status }, setParams] = useQueryStates(ACTIVITY_PARAMS);
  const jobsQuery = useQuery(
    useApi().activity.jobs.queryOptions({ input: omitEmptyFilters({ repositoryId }), ...POLLING_OPTIONS }),
  );
  const failingJobCount =
    jobsQuery.data?.items.filter(({ failures: failureCount }) => failureCount > 0).length ?? 0;
  return (
    <Tabs
      label="Kind of activity"
      value={tab}
      onChange={(tab) => setParams({ tab })}
      tabs={[
        { value: "deliveries", label: "Deliveries" },
        {
          value: "jobs",
          label: <>Jobs {failingJobCount > 0 && <Badge tone="danger">{failingJobCount} failing</Badge>}</>,
        },
        { value: "notifications", label: "Notifications" },
      ]}
    >
      <FilterBar>
        <RepositoryFilter value={repositoryId} onChange={(repositoryId) => setParams({ repositoryId })} />
        {tab === "deliveries" && pullId && (
          <Button className={ACTIVE_FILTER_CLASS} onClick={() => setParams({ pullId: null })}>
            One pull request <X role="img" aria-label="Show all" className="size-3.5" />
          </Button>
        )}
        {tab === "deliveries" && (
          <Checkbox
            label="Routine events"
            checked={withRoutine}
            onChange={({ target }) => setParams({ withRoutine: target.checked })}
            className="self-center sm:ml-auto"
          />
        )}
        {tab === "notifications" && (
          <ChoiceFilter
            label="Status"
            emptyLabel="Any status"
            options={STATUS_OPTIONS}
            value={status}
            onChange={(status) => setParams({ status })}
          />
        )}
      </FilterBar>
      {tab === "deliveries" && (
        <Deliveries repositoryId={repositoryId} pullId={pullId} withRoutine={withRoutine} />
      )}
      {tab === "jobs" && <Jobs query={jobsQuery} />}
      {tab === "notifications" && <Notifications repositoryId={repositoryId} status={status} />}
    </Tabs>
  );
}
