import * as z from "zod";
import { loadStageUsage } from "#/db/queries/details/stage-usage.ts";
import { loadPullHistory } from "#/db/queries/pull-history.ts";
import { isMergeEnabled } from "#/lib/domain/merge/plan-merge.ts";
import type { PullStatus } from "#/lib/domain/pull/status-codes.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { loadPolicy } from "#/lib/workflows/load-policy.ts";
import { loadPullStatuses } from "./pull-status.ts";
import { pullResponseSchema, toPullResponse } from "./views/pull.ts";

export const getPull = createPullProcedure("read")
  .route({
    method: "GET",
    path: "/pulls/{pullId}",
    summary: "Read a pull request, with its iterations, findings, responses, writes and acts",
  })
  .input(z.object({ pullId: idSchema }))
  .output(pullResponseSchema)
  .handler(async ({ input: { pullId }, context }) => {
    const [history, stageUsage, statusesByPullId, { policy }] = await Promise.all([
      loadPullHistory(context.db, pullId),
      loadStageUsage(context.db, pullId),
      loadPullStatuses(context.db, [pullId]),
      loadPolicy(context.services, context.repository),
    ]);
    return {
      ...toPullResponse(context, history, stageUsage, context.services.github.url),
      status: statusesByPullId.get(pullId) as PullStatus,
      isMergeEnabled: isMergeEnabled(policy),
    };
  });
