import * as z from "zod";
import { loadStageUsage } from "#/db/queries/details/stage-usage.ts";
import { loadPullHistory } from "#/db/queries/pull-history.ts";
import { toJson } from "#/lib/domain/report/to-json.ts";
import { toMarkdown } from "#/lib/domain/report/to-markdown.ts";
import { toSarif } from "#/lib/domain/report/to-sarif.ts";
import { createConflictError } from "#/lib/server/api/errors.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { buildPullReport } from "./views/report.ts";
import { sumUsage } from "./views/spending.ts";

const REPORT_FORMATS = {
  md: { renderReport: toMarkdown, contentType: "text/markdown; charset=utf-8" },
  json: { renderReport: toJson, contentType: "application/json" },
  sarif: { renderReport: toSarif, contentType: "application/sarif+json" },
};

export const downloadReport = createPullProcedure("read")
  .route({
    method: "GET",
    path: "/pulls/{pullId}/report",
    summary: "Download the report, with the findings in their current status",
  })
  .input(z.object({ pullId: idSchema, format: z.enum(["md", "json", "sarif"]).default("md") }))
  .output(z.file())
  .handler(async ({ input: { pullId, format }, context: { db, pull, repository } }) => {
    const [history, stageUsage] = await Promise.all([
      loadPullHistory(db, pullId),
      loadStageUsage(db, pullId),
    ]);
    const { isEstimate: _isEstimate, ...spending } = sumUsage(stageUsage);
    const currentReport = buildPullReport(pull, history, spending);
    if (!currentReport)
      throw createConflictError(
        `Pull request #${pull.trialOf ?? pull.number} has no report, because none of its reviews has ended.`,
      );
    const { renderReport, contentType } = REPORT_FORMATS[format];
    return new File(
      [renderReport(currentReport)],
      `${repository.name}-${pull.trialOf ?? pull.number}-review.${format}`,
      { type: contentType },
    );
  });
