import * as z from "zod";
import { searchPullIds } from "#/db/queries/lists/pulls.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { paginationFields, toPage } from "#/lib/server/api/pagination.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema } from "#/lib/server/api/schemas.ts";
import { loadPullSummaries, pullSummarySchema } from "./pull-summary.ts";
import { repositoryFilterFields } from "./references.ts";

export const listPulls = authenticatedProcedure
  .route({ method: "GET", path: "/pulls", summary: "List pull requests, last updated first" })
  .input(
    z.object({
      search: z
        .string()
        .max(200)
        .optional()
        .describe("Prefixes of words in the title or author, or a number such as #12 or acme/shop#12"),
      ...repositoryFilterFields,
      state: pullSummarySchema.shape.state.optional(),
      decision: z.enum(DECISIONS).optional(),
      author: z.string().max(100).optional().describe("A GitHub login to filter by"),
      mergedUnfixed: z
        .boolean()
        .optional()
        .describe("Whether to list only the pull requests that were merged with unfixed findings"),
      ...paginationFields,
    }),
  )
  .output(createPageSchema(pullSummarySchema))
  .handler(async ({ input, context: { db, viewer } }) => {
    const pullIds = await searchPullIds(db, getRepositoryScope(viewer, input.repositoryId), input);
    return toPage(await loadPullSummaries(db, pullIds), input.limit, (summary) => summary);
  });
