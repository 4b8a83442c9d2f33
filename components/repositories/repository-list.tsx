"use client";

import { useQuery } from "@tanstack/react-query";
import { FolderGit2, Plus, Search, SlidersHorizontal } from "lucide-react";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { StatusDot } from "#/components/ui/badge.tsx";
import { getButtonClass, LinkButton } from "#/components/ui/button.tsx";
import { formatPlural } from "#/components/ui/format.ts";
import { SearchInput } from "#/components/ui/input.tsx";
import { List, ListRow, RowLink, RowMetadata } from "#/components/ui/list.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import { PageHeader, Section } from "#/components/ui/page.tsx";
import { EmptyState, QueryBoundary } from "#/components/ui/states.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { BulkActions } from "./bulk-actions.tsx";
import { RepositoryCheckbox, SelectAllCheckbox, type SelectionProps } from "./selection.tsx";
import { describeEnabledFeatures, isDisconnectedOrRemoved, type Repository, StatusBadge } from "./status.tsx";

type RepositoryListResponse = ApiOutputs["repositories"]["list"];

const MIN_REPOSITORIES_FOR_SEARCH = 8;

export function RepositoryList(): ReactNode {
  const query = useQuery(useApi().repositories.list.queryOptions({ refetchInterval: 15_000 }));
  return <QueryBoundary query={query}>{(listResponse) => <Accounts {...listResponse} />}</QueryBoundary>;
}

function Accounts({ accounts, installUrl }: RepositoryListResponse): ReactNode {
  const [searchText, setSearchText] = useQueryState("search", { defaultValue: "" });
  const matchesSearch = ({ owner, name }: Repository): boolean =>
    `${owner}/${name}`.toLowerCase().includes(searchText.trim().toLowerCase());
  const visibleAccounts = accounts
    .map((account) => ({ ...account, repositories: account.repositories.filter(matchesSearch) }))
    .filter(({ repositories, isSuspended }) => repositories.length > 0 || isSuspended);
  const [selectedIds, setSelectedIds] = useState<ReadonlySet<number>>(new Set());
  const selectRepositories = (ids: number[], isSelected: boolean): void =>
    setSelectedIds((currentIds) =>
      isSelected ? currentIds.union(new Set(ids)) : currentIds.difference(new Set(ids)),
    );
  const selectionProps = { selectedIds, onSelect: selectRepositories };
  const isSearchable =
    accounts.flatMap(({ repositories }) => repositories).length >= MIN_REPOSITORIES_FOR_SEARCH;
  return (
    <>
      <PageHeader
        title="Repositories"
        description="Where the App is installed, and you have access."
        actions={
          <>
            {(isSearchable || searchText) && (
              <SearchInput
                label="Find a repository"
                value={searchText}
                onChange={({ target }) => setSearchText(target.value)}
              />
            )}
            <a href={installUrl} className={getButtonClass({})}>
              <Plus />
              Add on GitHub
            </a>
          </>
        }
      />
      {visibleAccounts.map(({ id, login, isSuspended, repositories }) => (
        <Section
          key={id}
          title={login}
          actions={
            !isSuspended && (
              <>
                <SelectAllCheckbox login={login} repositories={repositories} {...selectionProps} />
                <LinkButton variant="ghost" size="sm" href={`/accounts/${id}/policy`}>
                  <SlidersHorizontal />
                  Account policy
                </LinkButton>
              </>
            )
          }
        >
          {isSuspended ? (
            <Notice tone="danger" title="The installation is suspended">
              Nothing is reviewed or shown until an owner of {login} unsuspends the App on GitHub.
            </Notice>
          ) : (
            <List>
              {repositories.map((repository) => (
                <RepositoryRow key={repository.id} repository={repository} {...selectionProps} />
              ))}
            </List>
          )}
        </Section>
      ))}
      {visibleAccounts.length === 0 &&
        (searchText ? (
          <EmptyState icon={Search} title="No repository matches">
            Try a part of its name.
          </EmptyState>
        ) : (
          <EmptyState icon={FolderGit2} title="No repositories yet">
            Add the App to a repository on GitHub, and it appears here within a minute.
          </EmptyState>
        ))}
      <p className="text-muted text-xs">
        Missing one? The App must be installed on it and not suspended, and the owner of this instance must
        allow its account.
      </p>
      <BulkActions
        repositories={accounts
          .flatMap(({ repositories }) => repositories)
          .filter(({ id }) => selectedIds.has(id))}
        onDeselect={(ids) => selectRepositories(ids, false)}
      />
    </>
  );
}

function RepositoryRow({
  repository,
  ...selectionProps
}: SelectionProps & { repository: Repository }): ReactNode {
  const { id, name, status, lastEventAt, faults: healthProblems } = repository;
  return (
    <ListRow className="flex-wrap gap-y-1">
      <RepositoryCheckbox repository={repository} {...selectionProps} />
      <div className="min-w-0 flex-1 basis-48 space-y-0.5">
        <div className="flex flex-wrap items-center gap-x-2">
          <RowLink href={`/repositories/${id}`} className="wrap-anywhere">
            {name}
          </RowLink>
          {status !== "connected" && <StatusBadge status={status} />}
        </div>
        <RowMetadata>
          <span>
            {isDisconnectedOrRemoved(repository)
              ? "Its history is kept"
              : describeEnabledFeatures(repository)}
          </span>
          {lastEventAt && !isDisconnectedOrRemoved(repository) && (
            <span>
              Last event <RelativeTime date={lastEventAt} />
            </span>
          )}
        </RowMetadata>
      </div>
      {!isDisconnectedOrRemoved(repository) && (
        <StatusDot
          tone={
            healthProblems.length === 0
              ? "success"
              : healthProblems.some(({ isGrave: isSevere }) => isSevere)
                ? "danger"
                : "warning"
          }
        >
          {healthProblems.length > 1
            ? formatPlural(healthProblems.length, "problem")
            : (healthProblems[0]?.title ?? "Healthy")}
        </StatusDot>
      )}
    </ListRow>
  );
}
