import * as z from "zod";
import { countInboxPulls, listInboxPullIds } from "#/db/queries/lists/inbox.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { paginationFields, toPage } from "#/lib/server/api/pagination.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema } from "#/lib/server/api/schemas.ts";
import { loadPullSummaries, pullSummarySchema } from "./pull-summary.ts";

export const listInboxPulls = authenticatedProcedure
  .route({ method: "GET", path: "/inbox", summary: "List the pull requests that need a user's attention" })
  .input(
    z.object({
      mine: z.boolean().optional().describe("Whether to list only the pull requests that you opened"),
      ...paginationFields,
    }),
  )
  .output(createPageSchema(pullSummarySchema))
  .handler(async ({ input, context: { db, viewer } }) => {
    const pullIds = await listInboxPullIds(
      db,
      getRepositoryScope(viewer),
      input,
      input.mine ? viewer.id : undefined,
    );
    return toPage(await loadPullSummaries(db, pullIds), input.limit, (summary) => summary);
  });

export const getInboxCounts = authenticatedProcedure
  .route({
    method: "GET",
    path: "/inbox/count",
    summary: "Count the pull requests that need a user's attention",
  })
  .output(z.object({ all: z.int(), mine: z.int() }))
  .handler(({ context: { db, viewer } }) => countInboxPulls(db, getRepositoryScope(viewer), viewer.id));
