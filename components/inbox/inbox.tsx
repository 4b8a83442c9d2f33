"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { CheckCheck, FolderGit2 } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { PagedList } from "#/components/lists/paged-list.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { INBOX_PARAMS } from "#/components/lists/params.ts";
import { LinkButton } from "#/components/ui/button.tsx";
import { SegmentedControl } from "#/components/ui/choice.tsx";
import { PageHeader } from "#/components/ui/page.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { InboxGroups } from "./inbox-groups.tsx";

export function Inbox(): ReactNode {
  const api = useApi();
  const [filters, setFilters] = useQueryStates(INBOX_PARAMS);
  const query = useInfiniteQuery(api.lists.inbox.infiniteOptions(buildPagedOptions(filters)));
  const { data: inboxCounts } = useQuery(api.lists.inboxCount.queryOptions());
  const authorFilter = (
    <SegmentedControl
      label="Author"
      value={filters.mine ? "mine" : "all"}
      onChange={(value) => setFilters({ mine: value === "mine" })}
      options={[
        { value: "all", label: <LabelWithCount count={inboxCounts?.all}>All</LabelWithCount> },
        { value: "mine", label: <LabelWithCount count={inboxCounts?.mine}>Mine</LabelWithCount> },
      ]}
    />
  );
  return (
    <>
      <PageHeader
        title="Inbox"
        description="Pull requests that are pending approval or need attention."
        actions={authorFilter}
      />
      <PagedList query={query} emptyState={<EmptyInbox isMine={filters.mine} />}>
        {(pulls) => <InboxGroups pulls={pulls} />}
      </PagedList>
    </>
  );
}

function LabelWithCount({ count, children }: { count?: number; children: string }): ReactNode {
  return (
    <>
      {children} <span className="font-normal text-muted tabular-nums">{count}</span>
    </>
  );
}

function EmptyInbox({ isMine }: { isMine: boolean }): ReactNode {
  const { data: viewer } = useQuery(useApi().me.queryOptions());
  if (viewer?.repositories.length === 0) {
    return (
      <EmptyState
        icon={FolderGit2}
        title="No repositories yet"
        action={
          <LinkButton href="/repositories" variant="primary">
            Connect a repository
          </LinkButton>
        }
      >
        Tribunal is not installed on any repository where you have a role.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={CheckCheck}
      title={isMine ? "None of your pull requests needs attention" : "Nothing needs attention"}
      action={<LinkButton href="/pulls">Browse pull requests</LinkButton>}
    >
      Reviews and fixes that are pending approval appear here, with pull requests that need attention.
    </EmptyState>
  );
}
