import { and, eq, ne } from "drizzle-orm";
import type { Tx } from "#/db/database.ts";
import { lesson } from "#/db/schema/index.ts";
import type { LessonProposal } from "#/lib/domain/pull/history-change.ts";
import { insertLesson } from "./lessons.ts";

/** Does nothing if the repository has a lesson with the same `text` and `paths` that is not deleted. */
export async function insertProposalIfAbsent(
  tx: Tx,
  { actor, actorId, ...lessonColumns }: LessonProposal,
): Promise<void> {
  const isDuplicate = and(
    eq(lesson.repositoryId, lessonColumns.repositoryId),
    ne(lesson.status, "deleted"),
    eq(lesson.text, lessonColumns.text),
    eq(lesson.paths, lessonColumns.paths),
  );
  if ((await tx.$count(lesson, isDuplicate)) === 0)
    await insertLesson(tx, { ...lessonColumns, status: "proposed" }, { actor, actorId });
}
