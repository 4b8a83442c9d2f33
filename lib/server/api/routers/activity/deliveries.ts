import * as z from "zod";
import { listDeliveries, resetFailedDelivery } from "#/db/queries/lists/deliveries.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { findSupersededStatus } from "#/lib/domain/pull/compute-status.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";
import { paginationFields, toPage } from "#/lib/server/api/pagination.ts";
import { authenticatedProcedure, createPullProcedure } from "#/lib/server/api/procedures.ts";
import { loadPullStatuses, statusResponseSchema } from "#/lib/server/api/routers/pulls/pull-status.ts";
import {
  pullRefSchema,
  repositoryFilterFields,
  repositoryRefSchema,
} from "#/lib/server/api/routers/pulls/references.ts";
import { createPageSchema, idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";

const deliveryResponseSchema = z.object({
  id: idSchema,
  guid: z.string().describe("The GUID in the App's delivery log on GitHub"),
  event: z.string().describe("`sync` marks work without a webhook. Its `action` is `poll` or `retry`"),
  action: z.string().nullable(),
  sender: z.string().nullable(),
  status: z.enum(["pending", "acted", "passed", "failed"]),
  outcome: z.string().nullable().describe("The result of the delivery, or why it was ignored"),
  reviewStatus: statusResponseSchema
    .nullable()
    .describe(
      "The pull request's status if this delivery started its latest iteration, or why an earlier iteration was incomplete",
    ),
  receivedAt: timestampSchema,
  repository: repositoryRefSchema.nullable(),
  pull: pullRefSchema.nullable(),
});

export const listWebhookDeliveries = authenticatedProcedure
  .route({
    method: "GET",
    path: "/deliveries",
    summary: "List webhook deliveries and work found by polling, with their outcomes",
  })
  .input(
    z.object({
      ...repositoryFilterFields,
      pullId: idSchema.optional().describe("The ID of the pull request to filter by"),
      withRoutine: z
        .boolean()
        .optional()
        .describe("Include events caused by Tribunal's own writes, and ignored check events"),
      ...paginationFields,
    }),
  )
  .output(createPageSchema(deliveryResponseSchema))
  .handler(async ({ input, context: { db, viewer } }) => {
    const rows = await listDeliveries(db, getRepositoryScope(viewer, input.repositoryId), input);
    const pullIds = rows.flatMap(({ pull, isLatestStart }) => (pull && isLatestStart ? pull.id : []));
    const statusesByPullId = await loadPullStatuses(db, pullIds);
    return toPage(rows, input.limit, (row) => ({
      ...row,
      reviewStatus:
        (row.isLatestStart && row.pull && statusesByPullId.get(row.pull.id)) ||
        findSupersededStatus(row.failures),
      receivedAt: row.receivedAt.toISOString(),
    }));
  });

export const retryDelivery = createPullProcedure("write")
  .route({
    method: "POST",
    path: "/pulls/{pullId}/deliveries/{deliveryId}/retry",
    successStatus: 204,
    summary: "Retry a failed delivery",
  })
  .input(z.object({ pullId: idSchema, deliveryId: idSchema }))
  .handler(({ input: { pullId, deliveryId }, context: { db, jobs } }) =>
    db.transaction(async (tx) => {
      if (!(await resetFailedDelivery(tx, pullId, deliveryId)))
        throw createNotFoundError(`failed delivery (id ${deliveryId})`);
      await jobs.enqueue(tx, "sync", pullId);
    }),
  );
