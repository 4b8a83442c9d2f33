"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { GitMerge, GitPullRequest } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { NoMatch, PagedList } from "#/components/lists/paged-list.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { HISTORY_PARAMS } from "#/components/lists/params.ts";
import { PullLine, type PullSummary, UnfixedBadges } from "#/components/lists/pull-line.tsx";
import { StatusLabel } from "#/components/lists/pull-status.tsx";
import { Button, LinkButton } from "#/components/ui/button.tsx";
import { Input, SearchInput } from "#/components/ui/input.tsx";
import { List, ListRow } from "#/components/ui/list.tsx";
import { DECISION_DISPLAYS } from "#/components/ui/review-badges.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { useDebounced } from "#/components/ui/use-debounced.ts";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import {
  ACTIVE_FILTER_CLASS,
  ChoiceFilter,
  FILTER_DEBOUNCE_MS,
  FilterBar,
  RepositoryFilter,
} from "./filters.tsx";

export function PullRequestList(): ReactNode {
  const [filters, setFilters] = useQueryStates(HISTORY_PARAMS);
  const debouncedFilters = useDebounced(filters, FILTER_DEBOUNCE_MS);
  const query = useInfiniteQuery(useApi().lists.pulls.infiniteOptions(buildPagedOptions(debouncedFilters)));
  const isFiltered = Object.values(debouncedFilters).some(Boolean);
  return (
    <div className="space-y-3">
      <HistoryFilters />
      <PagedList
        query={query}
        emptyState={isFiltered ? <NoMatch onClear={() => setFilters(null)} /> : <NoPulls />}
      >
        {(pulls) => (
          <List aria-label="Pull requests">
            {pulls.map((pull) => (
              <HistoryRow key={pull.id} pull={pull} />
            ))}
          </List>
        )}
      </PagedList>
    </div>
  );
}

function HistoryFilters(): ReactNode {
  const [{ search, repositoryId, state, decision, author, mergedUnfixed: isMergedUnfixed }, setFilters] =
    useQueryStates(HISTORY_PARAMS);
  return (
    <FilterBar>
      <SearchInput
        label="Search title, number, author"
        maxLength={200}
        value={search}
        onChange={({ target }) => setFilters({ search: target.value })}
        className="col-span-2 grow basis-56"
      />
      <RepositoryFilter value={repositoryId} onChange={(repositoryId) => setFilters({ repositoryId })} />
      <ChoiceFilter
        label="State"
        emptyLabel="Any state"
        options={[
          { value: "open", label: "Open" },
          { value: "merged", label: "Merged" },
          { value: "closed", label: "Closed" },
        ]}
        value={state}
        onChange={(state) => setFilters({ state })}
      />
      <ChoiceFilter
        label="Decision"
        emptyLabel="Any decision"
        options={DECISIONS.map((value) => ({ value, label: DECISION_DISPLAYS[value].label }))}
        value={decision}
        onChange={(decision) => setFilters({ decision })}
      />
      <Input
        aria-label="Author"
        placeholder="Author's login"
        autoCapitalize="none"
        maxLength={100}
        value={author}
        onChange={({ target }) => setFilters({ author: target.value.replace(/[@\s]/g, "") })}
        className={clsx("sm:max-w-30", author && ACTIVE_FILTER_CLASS)}
      />
      <Button
        aria-pressed={isMergedUnfixed}
        title="Merged with findings unfixed"
        onClick={() => setFilters({ mergedUnfixed: !isMergedUnfixed })}
        className={clsx("col-span-2 font-normal!", isMergedUnfixed && ACTIVE_FILTER_CLASS)}
      >
        <GitMerge className="size-3.5" /> Merged unfixed
      </Button>
    </FilterBar>
  );
}

function HistoryRow({ pull }: { pull: PullSummary }): ReactNode {
  return (
    <ListRow className="flex-wrap gap-y-1.5">
      <PullLine pull={pull} />
      <div className="flex items-center gap-x-3 max-sm:w-full max-sm:flex-row-reverse max-sm:justify-end max-sm:pl-7 sm:gap-x-5">
        <span className="flex gap-1 empty:hidden">
          <UnfixedBadges pull={pull} />
        </span>
        <StatusLabel status={pull.status} />
      </div>
    </ListRow>
  );
}

function NoPulls(): ReactNode {
  return (
    <EmptyState
      icon={GitPullRequest}
      title="No pull requests yet"
      action={<LinkButton href="/repositories">See the repositories</LinkButton>}
    >
      Open one in a connected repository, and it appears here with its review.
    </EmptyState>
  );
}
