"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "#/components/data/client.tsx";
import { Button } from "#/components/ui/button.tsx";
import { List } from "#/components/ui/list.tsx";
import { EmptyState, QueryBoundary } from "#/components/ui/states.tsx";
import { LessonRow } from "./lesson-row.tsx";
import { getLessonOwner, type Lesson, type LessonOwner } from "./use-lessons.ts";

const EMPTY_STATES = {
  proposed: [
    "No proposed lessons",
    "Dismissing a finding proposes its reason here. So does “/tribunal remember …” in a pull request.",
  ],
  accepted: ["No lessons yet", "Accept a proposal, or write down something that you keep telling reviewers."],
  deleted: [
    "Nothing was deleted",
    "A deleted lesson stays here with its history, and no review is shown it.",
  ],
} as const;

type LessonListProps = { status: Lesson["status"]; repositoryId?: number; writableOwners: LessonOwner[] };

export function LessonList({ status, repositoryId, writableOwners }: LessonListProps): ReactNode {
  const query = useInfiniteQuery(
    useApi().lessons.list.infiniteOptions({
      input: (cursor: string | undefined) => ({
        status,
        repositoryId,
        accountLessons: "include" as const,
        cursor,
      }),
      initialPageParam: undefined,
      getNextPageParam: ({ nextCursor }) => nextCursor,
    }),
  );
  const [title, hint] = EMPTY_STATES[status];
  return (
    <QueryBoundary query={query}>
      {({ pages }) =>
        pages[0]?.items.length === 0 ? (
          <EmptyState icon={Lightbulb} title={title}>
            {hint}
          </EmptyState>
        ) : (
          <>
            <List>
              {pages
                .flatMap(({ items }) => items)
                .map((lesson) => (
                  <LessonRow
                    key={lesson.id}
                    lesson={lesson}
                    canWrite={writableOwners.some(({ label }) => label === getLessonOwner(lesson).label)}
                  />
                ))}
            </List>
            {query.hasNextPage && (
              <Button isPending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show more
              </Button>
            )}
          </>
        )
      }
    </QueryBoundary>
  );
}
