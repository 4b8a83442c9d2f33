/** A user-provided review guideline for a repository or an account. If `paths` is empty, it applies to every file. */
export type Lesson = { id: number; text: string; paths: string[] };

export const LESSON_STATUSES = ["proposed", "accepted"] as const;
export type LessonStatus = (typeof LESSON_STATUSES)[number];

/** `extended` adds the new path of a renamed file. */
export const LESSON_EVENT_KINDS = ["proposed", "added", "accepted", "edited", "extended", "deleted"] as const;
export type LessonEventKind = (typeof LESSON_EVENT_KINDS)[number];

export const MAX_LESSON_CHARACTERS = 1_000;
export const MAX_LESSON_PATH_CHARACTERS = 2_000;

export function formatLessonId(id: number): string {
  return `L-${id}`;
}

/** Returns a glob that matches `path`. Each glob metacharacter or list separator is replaced by `?`. */
export function toFileGlob(path: string): string {
  const escapedPath = path.replace(/[*{},;!\\\n]/g, "?");
  return escapedPath.includes("/") && !escapedPath.startsWith("-") ? escapedPath : `/${escapedPath}`;
}
