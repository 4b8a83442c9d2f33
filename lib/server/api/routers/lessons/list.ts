import * as z from "zod";
import { listLessons } from "#/db/queries/lists/lessons.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { LESSON_STATUSES } from "#/lib/domain/findings/lesson.ts";
import { paginationFields, toPage } from "#/lib/server/api/pagination.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema, idSchema } from "#/lib/server/api/schemas.ts";
import { lessonResponseSchema, toLessonResponse } from "./view.ts";

export const listVisibleLessons = authenticatedProcedure
  .route({ method: "GET", path: "/lessons", summary: "List lessons, newest first" })
  .input(
    z.object({
      repositoryId: idSchema.optional(),
      status: z
        .enum([...LESSON_STATUSES, "deleted"])
        .optional()
        .describe("The status to filter by. Defaults to all statuses except `deleted`"),
      accountLessons: z
        .enum(["include", "exclude"])
        .default("exclude")
        .describe("Whether to list the lessons of the repositories' accounts too"),
      ...paginationFields,
    }),
  )
  .output(createPageSchema(lessonResponseSchema))
  .handler(
    async ({ input: { repositoryId, status, accountLessons, cursor, limit }, context: { db, viewer } }) => {
      const statuses = status ? [status] : [...LESSON_STATUSES];
      const rows = await listLessons(db, getRepositoryScope(viewer, repositoryId), {
        statuses,
        shouldIncludeAccountLessons: accountLessons === "include",
        cursor,
        limit,
      });
      return toPage(rows, limit, toLessonResponse);
    },
  );
