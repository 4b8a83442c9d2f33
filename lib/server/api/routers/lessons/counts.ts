import * as z from "zod";
import { countLessonsByAccount, countLessonsByRepository } from "#/db/queries/lists/lessons.ts";
import { hasAccessLevel } from "#/lib/domain/access/levels.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { getAccountAccessLevel } from "#/lib/domain/access/rights.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema, idSchema } from "#/lib/server/api/schemas.ts";

export const countLessons = authenticatedProcedure
  .route({
    method: "GET",
    path: "/lessons/counts",
    summary: "Count the lessons of each repository and account",
  })
  .output(
    createPageSchema(
      z.object({
        id: idSchema,
        owner: z.string(),
        name: z.string(),
        accountId: idSchema,
        canWrite: z.boolean(),
        proposed: z.int(),
        accepted: z.int(),
      }),
    ).extend({
      accounts: z.array(
        z.object({ id: idSchema, login: z.string(), canWrite: z.boolean(), accepted: z.int() }),
      ),
    }),
  )
  .handler(async ({ context: { db, viewer } }) => {
    const scope = getRepositoryScope(viewer);
    const [repositoryRows, accountRows] = await Promise.all([
      countLessonsByRepository(db, scope),
      countLessonsByAccount(db, scope),
    ]);
    const accounts = accountRows.map((row) => ({
      ...row,
      canWrite: getAccountAccessLevel(viewer, row.id) === "admin",
    }));
    const repositories = repositoryRows.map((row) => ({
      ...row,
      canWrite: hasAccessLevel(viewer.levelsByRepositoryId.get(row.id) ?? "read", "write"),
    }));
    return { items: repositories, accounts, nextCursor: null };
  });
