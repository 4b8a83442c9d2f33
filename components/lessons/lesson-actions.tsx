"use client";

import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { toast } from "sonner";
import { useApi } from "#/components/data/client.tsx";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { Button } from "#/components/ui/button.tsx";
import { formatLessonId } from "#/lib/domain/findings/lesson.ts";
import { LessonDialog } from "./lesson-dialog.tsx";
import { type Lesson, toLessonInput, useReloadLessons } from "./use-lessons.ts";

export function LessonActions({ lesson }: { lesson: Lesson }): ReactNode {
  const [api, reloadLessons, lessonLabel] = [useApi(), useReloadLessons(), formatLessonId(lesson.id)];
  const acceptMutation = useMutation(
    api.lessons.accept.mutationOptions({
      onSuccess: () => toast.success(`Accepted ${lessonLabel}`),
      onError: ({ message }) => toast.error(message),
      onSettled: reloadLessons,
    }),
  );
  async function deleteLesson(): Promise<void> {
    const request = lesson.account
      ? api.lessons.deleteFromAccount.call(toLessonInput(lesson, "accountId"))
      : api.lessons.delete.call(toLessonInput(lesson, "repositoryId"));
    await request.finally(reloadLessons);
    toast.success(`Deleted ${lessonLabel}`);
  }
  const renderGhostButton = (label: string): ReactElement => (
    <Button size="sm" variant="ghost" aria-label={`${label} ${lessonLabel}`}>
      {label}
    </Button>
  );
  return (
    <div className="flex items-center gap-1">
      {lesson.status === "proposed" && (
        <Button
          size="sm"
          aria-label={`Accept ${lessonLabel}`}
          isPending={acceptMutation.isPending}
          onClick={() => acceptMutation.mutate(toLessonInput(lesson, "repositoryId"))}
        >
          <Check /> Accept
        </Button>
      )}
      <LessonDialog lesson={lesson} trigger={renderGhostButton("Edit")} />
      <ConfirmDialog
        title={`Delete ${lessonLabel}?`}
        description="No later review will be shown it. Its history is kept."
        trigger={renderGhostButton("Delete")}
        confirmLabel="Delete lesson"
        onConfirm={deleteLesson}
      >
        <p className="wrap-anywhere whitespace-pre-line border-l-2 pl-3">{lesson.text}</p>
      </ConfirmDialog>
    </div>
  );
}
