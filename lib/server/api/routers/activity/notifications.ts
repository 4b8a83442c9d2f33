import * as z from "zod";
import { listNotifications } from "#/db/queries/lists/notifications.ts";
import { resetFailedNotification } from "#/db/queries/notifications.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";
import { paginationFields, toPage } from "#/lib/server/api/pagination.ts";
import { authenticatedProcedure, createPullProcedure } from "#/lib/server/api/procedures.ts";
import {
  pullRefSchema,
  repositoryFilterFields,
  repositoryRefSchema,
} from "#/lib/server/api/routers/pulls/references.ts";
import { createPageSchema, idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";

const notificationResponseSchema = z.object({
  id: idSchema,
  channel: z.string(),
  event: z.string(),
  status: z.enum(["pending", "sent", "failed"]),
  attempts: z.int(), // The number of delivery attempts.
  error: z.string().nullable().describe("The error of the last attempt"),
  createdAt: timestampSchema,
  repository: repositoryRefSchema,
  pull: pullRefSchema,
});

export const listChannelNotifications = authenticatedProcedure
  .route({
    method: "GET",
    path: "/notifications",
    summary: "List the messages to chat channels and outgoing webhooks",
  })
  .input(
    z.object({
      ...repositoryFilterFields,
      status: notificationResponseSchema.shape.status.optional(),
      ...paginationFields,
    }),
  )
  .output(createPageSchema(notificationResponseSchema))
  .handler(async ({ input, context: { db, viewer } }) => {
    const rows = await listNotifications(db, getRepositoryScope(viewer, input.repositoryId), input);
    return toPage(rows, input.limit, (row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
  });

export const retryNotification = createPullProcedure("write")
  .route({
    method: "POST",
    path: "/pulls/{pullId}/notifications/{notificationId}/retry",
    successStatus: 204,
    summary: "Retry a failed notification",
  })
  .input(z.object({ pullId: idSchema, notificationId: idSchema }))
  .handler(({ input: { pullId, notificationId }, context: { db, jobs } }) =>
    db.transaction(async (tx) => {
      if (!(await resetFailedNotification(tx, pullId, notificationId)))
        throw createNotFoundError(`failed notification (id ${notificationId})`);
      await jobs.enqueue(tx, "notify", notificationId);
    }),
  );
