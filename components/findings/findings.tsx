"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Bug, Download } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { FILTER_DEBOUNCE_MS } from "#/components/history/filters.tsx";
import { NoMatch, PagedList } from "#/components/lists/paged-list.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { getButtonClass, LinkButton } from "#/components/ui/button.tsx";
import { List } from "#/components/ui/list.tsx";
import { Page, PageHeader } from "#/components/ui/page.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { useDebounced } from "#/components/ui/use-debounced.ts";
import { FindingFilterBar } from "./filters.tsx";
import { FindingRow } from "./finding-row.tsx";
import { buildExportHref, FINDINGS_PAGE_SIZE, FINDINGS_PARAMS } from "./params.ts";
import { RuleGroups } from "./rule-groups.tsx";

export function Findings(): ReactNode {
  const [filters, setFilters] = useQueryStates(FINDINGS_PARAMS);
  const debouncedFilters = useDebounced(filters, FILTER_DEBOUNCE_MS);
  const query = useInfiniteQuery(
    useApi().findings.list.infiniteOptions(
      buildPagedOptions({ ...debouncedFilters, limit: FINDINGS_PAGE_SIZE }),
    ),
  );
  const isFiltered = Object.values(debouncedFilters).some(Boolean);
  return (
    <Page>
      <PageHeader
        title="Findings"
        description="Every finding in your repositories, newest first."
        actions={
          <a download href={buildExportHref(filters)} className={getButtonClass({})}>
            <Download className="size-3.5" /> Export CSV
          </a>
        }
      />
      <div className="space-y-3">
        <FindingFilterBar />
        <RuleGroups repositoryId={filters.repositoryId} />
        <PagedList
          query={query}
          emptyState={isFiltered ? <NoMatch onClear={() => setFilters(null)} /> : <NoFindings />}
        >
          {(findings) => (
            <List aria-label="Findings">
              {findings.map((finding) => (
                <FindingRow key={finding.id} finding={finding} />
              ))}
            </List>
          )}
        </PagedList>
      </div>
    </Page>
  );
}

function NoFindings(): ReactNode {
  return (
    <EmptyState
      icon={Bug}
      title="No findings yet"
      action={<LinkButton href="/repositories">See the repositories</LinkButton>}
    >
      Open a pull request in a connected repository. The findings of its review appear here.
    </EmptyState>
  );
}
