"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Select } from "#/components/ui/input.tsx";
import { Page, PageHeader } from "#/components/ui/page.tsx";
import { Tabs } from "#/components/ui/tabs.tsx";
import { LESSON_STATUSES, type LessonStatus } from "#/lib/domain/findings/lesson.ts";
import { LessonDialog } from "./lesson-dialog.tsx";
import { LessonList } from "./lesson-list.tsx";
import { toAccountOwner, toRepositoryOwner } from "./use-lessons.ts";

const STATUS_TABS = [...LESSON_STATUSES, "deleted"] as const;
const LESSONS_PARAMS = { status: parseAsStringLiteral(STATUS_TABS), repository: parseAsInteger };

export function Lessons(): ReactNode {
  const [filters, setFilters] = useQueryStates(LESSONS_PARAMS);
  const { items: repositories = [], accounts = [] } =
    useQuery(useApi().lessons.tally.queryOptions()).data ?? {};
  const selectedRepository = repositories.find(({ id }) => id === filters.repository);
  const visibleRepositories = selectedRepository ? [selectedRepository] : repositories;
  const visibleAccounts = accounts.filter(({ id }) => id === (selectedRepository?.accountId ?? id));
  const writableOwners = [
    ...visibleRepositories.filter(({ canWrite }) => canWrite).map(toRepositoryOwner),
    ...visibleAccounts.filter(({ canWrite }) => canWrite).map(toAccountOwner),
  ];
  const countLessons = (status: LessonStatus): number =>
    [...visibleRepositories, ...visibleAccounts].reduce(
      (sum, lessonCounts) => sum + { proposed: 0, ...lessonCounts }[status],
      0,
    );
  // Computed once, so that accepting the last proposal does not switch the tab.
  const [initialStatus] = useState<LessonStatus>(countLessons("proposed") > 0 ? "proposed" : "accepted");
  const status = filters.status ?? initialStatus;

  return (
    <Page>
      <PageHeader
        title="Lessons"
        description="What your team has taught the panel. An accepted lesson is shown to every later review of its paths."
        actions={
          <>
            {repositories.length > 1 && (
              <Select
                aria-label="Repository"
                className="max-w-56"
                value={selectedRepository?.id ?? ""}
                onChange={(event) => setFilters({ repository: Number(event.target.value) || null })}
              >
                <option value="">All repositories</option>
                {repositories.map(({ id, owner, name }) => (
                  <option key={id} value={id}>{`${owner}/${name}`}</option>
                ))}
              </Select>
            )}
            {writableOwners.length > 0 && (
              <LessonDialog
                owners={writableOwners}
                onSaved={() => setFilters({ status: "accepted" })}
                trigger={
                  <Button variant="primary">
                    <Plus /> New lesson
                  </Button>
                }
              />
            )}
          </>
        }
      />
      <Tabs
        label="Lessons"
        value={status}
        onChange={(value) => setFilters({ status: value })}
        tabs={[
          { value: "proposed", label: "Proposed", count: countLessons("proposed") },
          { value: "accepted", label: "Accepted", count: countLessons("accepted") },
          { value: "deleted", label: "Deleted" },
        ]}
      >
        <LessonList status={status} repositoryId={selectedRepository?.id} writableOwners={writableOwners} />
      </Tabs>
    </Page>
  );
}
