import { useQueryClient } from "@tanstack/react-query";
import { useApi } from "#/components/data/client.tsx";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type Lesson = ApiOutputs["lessons"]["list"]["items"][number];

/** A repository or an account to which the user can add lessons. */
export type LessonOwner = { kind: "repository" | "account"; id: number; label: string };

export function getLessonOwner({ account, repository }: Lesson): LessonOwner {
  return repository ? toRepositoryOwner(repository) : toAccountOwner(account as NonNullable<typeof account>);
}

export function toRepositoryOwner({ id, owner, name }: NonNullable<Lesson["repository"]>): LessonOwner {
  return { kind: "repository", id, label: `${owner}/${name}` };
}

export function toAccountOwner({ id, login }: NonNullable<Lesson["account"]>): LessonOwner {
  return { kind: "account", id, label: `All of ${login}` };
}

/** Builds the API input that identifies `lesson`, with its owner's ID under the key `idField`. */
export function toLessonInput<Field extends "repositoryId" | "accountId">(
  lesson: Lesson,
  idField: Field,
): Record<Field | "lessonId" | "baseVersion", number> {
  const input = { [idField]: getLessonOwner(lesson).id, lessonId: lesson.id, baseVersion: lesson.version };
  return input as Record<Field | "lessonId" | "baseVersion", number>;
}

/** Returns a callback that refetches the lessons. Call it after a failed mutation too, in case of a conflict. */
export function useReloadLessons(): () => Promise<void> {
  const [api, queryClient] = [useApi(), useQueryClient()];
  return () => queryClient.invalidateQueries({ queryKey: api.lessons.key() });
}
