import { listFindings } from "#/db/queries/lists/findings.ts";
import { requireServices } from "#/lib/server/api/context.ts";
import { paginationFields, toPage } from "#/lib/server/api/pagination.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema } from "#/lib/server/api/schemas.ts";
import { findingFiltersSchema, resolveFilters } from "./filters.ts";
import { findingSummarySchema, toFindingSummary } from "./view.ts";

export const searchFindings = authenticatedProcedure
  .route({ method: "GET", path: "/findings", summary: "List findings across repositories, newest first" })
  .input(findingFiltersSchema.extend(paginationFields))
  .output(createPageSchema(findingSummarySchema))
  .handler(async ({ input: { cursor, limit, ...filters }, context }) => {
    const { db, github } = requireServices(context);
    const { scope, search } = await resolveFilters(db, context.viewer, filters);
    const rows = await listFindings(db, scope, search, { cursor, limit });
    return toPage(rows, limit, (row) => toFindingSummary(row, github.url));
  });
