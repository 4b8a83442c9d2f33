import type { Tx } from "#/db/database.ts";
import { lockRepositoryLessons, recordLessonEvent, updateLesson } from "#/db/queries/lessons.ts";
import { addRenamedPathGlobs, listMergedRenames } from "#/lib/domain/findings/follow-renames.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";

/** Extends the paths of the repository's lessons to the files that a merged pull request renamed. */
export async function recordRenames(tx: Tx, pullState: PullState): Promise<void> {
  const renames = listMergedRenames(pullState);
  if (renames.length === 0) return;
  const actor = { actor: `${pullState.appSlug}[bot]`, actorId: null };
  for (const lesson of await lockRepositoryLessons(tx, pullState.pull.repositoryId)) {
    const paths = addRenamedPathGlobs(lesson.paths, renames);
    if (paths.length === lesson.paths.length) continue;
    await updateLesson(tx, lesson.id, { paths });
    await recordLessonEvent(tx, { ...lesson, paths }, "extended", actor);
  }
}
