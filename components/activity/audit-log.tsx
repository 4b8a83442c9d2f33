"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import {
  Ban,
  CirclePause,
  Flag,
  Gavel,
  Lightbulb,
  Plug,
  ScrollText,
  Server,
  SlidersHorizontal,
  SquareChevronRight,
} from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import {
  ChoiceFilter,
  FILTER_DEBOUNCE_MS,
  FilterBar,
  RepositoryFilter,
} from "#/components/history/filters.tsx";
import { NoMatch, PagedList } from "#/components/lists/paged-list.tsx";
import { buildPagedOptions } from "#/components/lists/paged-options.ts";
import { AUDIT_PARAMS } from "#/components/lists/params.ts";
import { SearchInput } from "#/components/ui/input.tsx";
import { List } from "#/components/ui/list.tsx";
import { EmptyState } from "#/components/ui/states.tsx";
import { Sha } from "#/components/ui/text.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { useDebounced } from "#/components/ui/use-debounced.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { EventRow, EventScopeName, type StatusIndicator } from "./event-row.tsx";

type AuditEntry = ApiOutputs["activity"]["audit"]["items"][number];

const INDICATOR_BY_TOPIC: Record<AuditEntry["topic"], StatusIndicator> = {
  decisions: { label: "Decisions", tone: "neutral", Icon: Gavel },
  findings: { label: "Findings", tone: "neutral", Icon: Flag },
  holds: { label: "Approvals", tone: "neutral", Icon: CirclePause },
  requests: { label: "Requests", tone: "neutral", Icon: SquareChevronRight },
  refusals: { label: "Refused commands", tone: "danger", Icon: Ban },
  lessons: { label: "Lessons", tone: "neutral", Icon: Lightbulb },
  policy: { label: "Policy", tone: "neutral", Icon: SlidersHorizontal },
  connections: { label: "Connections", tone: "neutral", Icon: Plug },
  instance: { label: "Instance settings", tone: "neutral", Icon: Server },
};

const TOPIC_OPTIONS = Object.entries(INDICATOR_BY_TOPIC).map(([topic, { label }]) => ({
  value: topic as AuditEntry["topic"],
  label,
}));

export function AuditLog(): ReactNode {
  const [filters, setFilters] = useQueryStates(AUDIT_PARAMS);
  const debouncedFilters = useDebounced(filters, FILTER_DEBOUNCE_MS);
  const query = useInfiniteQuery(
    useApi().activity.audit.infiniteOptions({ ...buildPagedOptions(debouncedFilters), staleTime: 0 }),
  );
  const emptyState = Object.values(debouncedFilters).some(Boolean) ? (
    <NoMatch onClear={() => setFilters(null)} />
  ) : (
    <EmptyState icon={ScrollText} title="Nothing recorded yet">
      Each command, override and change of policy appears here, with who made it and why.
    </EmptyState>
  );
  return (
    <div className="space-y-3">
      <FilterBar>
        <SearchInput
          label="User login"
          autoCapitalize="none"
          maxLength={100}
          value={filters.actor}
          onChange={({ target }) => setFilters({ actor: target.value.replace(/[@\s]/g, "") })}
          className="col-span-2 sm:w-64"
        />
        <RepositoryFilter
          value={filters.repositoryId}
          onChange={(repositoryId) => setFilters({ repositoryId })}
        />
        <ChoiceFilter
          label="Topic"
          emptyLabel="Any topic"
          options={TOPIC_OPTIONS}
          value={filters.topic}
          onChange={(topic) => setFilters({ topic })}
        />
      </FilterBar>
      <PagedList query={query} emptyState={emptyState}>
        {(entries) => (
          <List aria-label="Audit log">
            {entries.map((entry) => (
              <EntryRow key={entry.id} entry={entry} />
            ))}
          </List>
        )}
      </PagedList>
    </div>
  );
}

function getEntryHref({ topic, account, repository, pull }: AuditEntry): string {
  if (pull) return `/pulls/${pull.id}`;
  if (topic === "lessons") return repository ? `/lessons?repository=${repository.id}` : "/lessons";
  if (account) return `/accounts/${account.id}/policy`;
  if (topic === "instance") return "/settings/instance";
  return `/repositories/${repository?.id}${topic === "policy" ? "/policy" : ""}`;
}

function EntryRow({ entry }: { entry: AuditEntry }): ReactNode {
  const { topic, actor, description, reason, head, at: createdAt, account, repository, pull } = entry;
  return (
    <EventRow
      indicator={INDICATOR_BY_TOPIC[topic]}
      title={
        <>
          <span className="font-medium">{actor}</span> {description}
        </>
      }
      href={getEntryHref(entry)}
      metadata={
        <>
          {account ? (
            <span>All of {account.login}</span>
          ) : (
            <EventScopeName repository={repository} pull={pull} />
          )}
          {head && <Sha sha={head} />}
        </>
      }
      timeLabel={<RelativeTime date={createdAt} />}
    >
      {reason && (
        <p className="wrap-anywhere mt-1.5 whitespace-pre-line border-border-strong border-l-2 pl-2.5">
          {reason}
        </p>
      )}
    </EventRow>
  );
}
