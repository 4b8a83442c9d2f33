import * as z from "zod";
import { findPullByNumber } from "#/db/queries/lists/pulls.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema, ordinalSchema } from "#/lib/server/api/schemas.ts";

const nameSchema = z.string().min(1).max(100);

export const findPull = authenticatedProcedure
  .route({
    method: "GET",
    path: "/repos/{owner}/{repo}/pulls/{number}",
    summary: "Find a pull request's id from its owner, repository and number",
  })
  .input(z.object({ owner: nameSchema, repo: nameSchema, number: ordinalSchema }))
  .output(z.object({ id: idSchema, repositoryId: idSchema }))
  .handler(async ({ input, context: { db, viewer } }) => {
    const pullRow = await findPullByNumber(db, getRepositoryScope(viewer), input);
    if (!pullRow) throw createNotFoundError("pull request");
    return pullRow;
  });
