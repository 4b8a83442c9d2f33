import * as z from "zod";
import type { Db } from "#/db/database.ts";
import type { ListedLesson } from "#/db/queries/lists/lessons.ts";
import { listLessons } from "#/db/queries/lists/lessons.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { AccessRights } from "#/lib/domain/access/rights.ts";
import { LESSON_EVENT_KINDS, LESSON_STATUSES } from "#/lib/domain/findings/lesson.ts";
import { idSchema, ordinalSchema, timestampSchema } from "#/lib/server/api/schemas.ts";

const lessonContentFields = {
  text: z.string(),
  paths: z.array(z.string()).describe("Globs. If empty, the lesson applies to every file"),
  allowsPublic: z.boolean().describe("Whether an account's lesson also applies to its public repositories"),
};

export const lessonResponseSchema = z.object({
  id: idSchema,
  repository: z
    .object({ id: idSchema, owner: z.string(), name: z.string() })
    .nullable()
    .describe("Null for an account's lesson"),
  account: z
    .object({ id: idSchema, login: z.string() })
    .nullable()
    .describe("Null for a repository's lesson"),
  ...lessonContentFields,
  status: z.enum([...LESSON_STATUSES, "deleted"]),
  version: z.int().describe("The version number, incremented on every change. Send it as `baseVersion`"),
  pull: z
    .object({ id: idSchema, number: ordinalSchema })
    .nullable()
    .describe("The pull request in which it was proposed"),
  finding: z
    .object({ number: ordinalSchema, title: z.string() })
    .nullable()
    .describe("The finding whose dismissal it explains"),
  history: z
    .array(
      z.object({
        kind: z.enum(LESSON_EVENT_KINDS),
        actor: z.string(),
        at: timestampSchema,
        ...lessonContentFields,
      }),
    )
    .describe("The lesson's events, oldest first, each with the resulting text and paths"),
});

export type LessonResponse = z.infer<typeof lessonResponseSchema>;

export function toLessonResponse({ dismissedFinding, events, ...row }: ListedLesson): LessonResponse {
  return {
    ...row,
    finding: dismissedFinding && { number: dismissedFinding.number, title: dismissedFinding.title },
    history: events.map((event) => ({ ...event, at: event.createdAt.toISOString() })),
  };
}

export async function loadLessonResponse(
  db: Db,
  viewer: AccessRights,
  lessonId: number,
): Promise<LessonResponse> {
  const [row] = await listLessons(db, getRepositoryScope(viewer), {
    lessonId,
    shouldIncludeAccountLessons: true,
    limit: 1,
  });
  return toLessonResponse(row as ListedLesson);
}
