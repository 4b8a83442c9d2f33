import { ReadableStream } from "node:stream/web";
import * as z from "zod";
import { listFindings } from "#/db/queries/lists/findings.ts";
import { requireServices } from "#/lib/server/api/context.ts";
import { toPage } from "#/lib/server/api/pagination.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { encodeFindingsCsv } from "./csv.ts";
import { findingFiltersSchema, resolveFilters } from "./filters.ts";
import { toFindingSummary } from "./view.ts";

const BATCH_SIZE = 500;

const CSV_RESPONSE_HEADERS = {
  "content-type": "text/csv; charset=utf-8",
  "content-disposition": 'attachment; filename="findings.csv"',
};

export const exportCsv = authenticatedProcedure
  .route({
    method: "GET",
    path: "/findings/export",
    summary: "Download every finding that matches the filters, as CSV",
    outputStructure: "detailed",
    spec: (operation) => ({
      ...operation,
      responses: { 200: { description: "OK", content: { "text/csv": { schema: { type: "string" } } } } },
    }),
  })
  .input(findingFiltersSchema)
  .output(
    z.object({
      headers: z.object({ "content-type": z.string(), "content-disposition": z.string() }),
      body: z.unknown(),
    }),
  )
  .handler(async ({ input, context }) => {
    const { db, github } = requireServices(context);
    const { scope, search } = await resolveFilters(db, context.viewer, input);
    const chunks = encodeFindingsCsv(async (cursor) => {
      const rows = await listFindings(db, scope, search, { cursor, limit: BATCH_SIZE });
      return toPage(rows, BATCH_SIZE, (row) => toFindingSummary(row, github.url));
    });
    return { headers: CSV_RESPONSE_HEADERS, body: ReadableStream.from(chunks) };
  });
