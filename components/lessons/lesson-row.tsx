"use client";

import type { ReactNode } from "react";
import { Dialog } from "#/components/ui/dialog.tsx";
import { Code, TextLink } from "#/components/ui/text.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import { formatLessonId } from "#/lib/domain/findings/lesson.ts";
import { LessonActions } from "./lesson-actions.tsx";
import { getLessonOwner, type Lesson } from "./use-lessons.ts";

export function LessonRow({ lesson, canWrite }: { lesson: Lesson; canWrite: boolean }): ReactNode {
  const { id, account, pull, finding, history, status } = lesson;
  const latestEvent = history.at(-1);
  const ownerLabel = getLessonOwner(lesson).label;
  return (
    <li className="flex flex-wrap items-start gap-x-6 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-80 space-y-1.5">
        <LessonContent {...lesson} />
        {finding && (
          <p className="wrap-anywhere text-muted text-xs">
            Said when dismissing {formatFindingId(finding.number)}, “{finding.title}”
          </p>
        )}
        <div className="wrap-anywhere flex flex-wrap items-center gap-x-3 gap-y-1 text-muted text-xs">
          <span className="font-mono">{formatLessonId(id)}</span>
          {pull ? (
            <TextLink href={`/pulls/${pull.id}`}>{`${ownerLabel}#${pull.number}`}</TextLink>
          ) : (
            <span>{ownerLabel}</span>
          )}
          {account && (
            <span>{lesson.allowsPublic ? "Includes public repositories" : "Private repositories only"}</span>
          )}
          {latestEvent && <LessonEvent {...latestEvent} />}
          {history.length > 1 && <LessonHistoryDialog lesson={lesson} />}
        </div>
      </div>
      {canWrite && status !== "deleted" && <LessonActions lesson={lesson} />}
    </li>
  );
}

/** Renders plain text, because a writer must see the exact model input and Markdown can hide parts of it. */
function LessonContent({ text, paths }: Pick<Lesson, "text" | "paths">): ReactNode {
  return (
    <>
      <p className="wrap-anywhere whitespace-pre-line font-medium">{text}</p>
      <p className="flex flex-wrap items-center gap-1 text-muted text-xs">
        {paths.length === 0 ? "For every file" : "For"}
        {[...new Set(paths)].map((path) => (
          <Code key={path}>{path}</Code>
        ))}
      </p>
    </>
  );
}

function LessonEvent({ kind, actor, at: occurredAt }: Lesson["history"][number]): ReactNode {
  return (
    <span>
      <span className="capitalize">{kind}</span> by {actor}, <RelativeTime date={occurredAt} />
    </span>
  );
}

function LessonHistoryDialog({ lesson }: { lesson: Lesson }): ReactNode {
  return (
    <Dialog
      title={`History of ${formatLessonId(lesson.id)}`}
      trigger={
        <button
          type="button"
          className="underline decoration-border-strong underline-offset-2 hover:text-foreground"
        >
          History
        </button>
      }
    >
      <ol className="space-y-4">
        {lesson.history.toReversed().map((event) => (
          <li key={`${event.at} ${event.kind}`} className="space-y-1.5 border-l-2 pl-3">
            <p className="text-muted text-xs">
              <LessonEvent {...event} />
              {event.allowsPublic && ". Includes public repositories"}
            </p>
            <LessonContent {...event} />
          </li>
        ))}
      </ol>
    </Dialog>
  );
}
