import * as z from "zod";
import type { Db } from "#/db/database.ts";
import type { ListedJob } from "#/lib/adapters/queue/job-list.ts";
import { listJobs, makeFailedJobsDue } from "#/lib/adapters/queue/job-list.ts";
import { QUEUE_NAMES } from "#/lib/adapters/queue/jobs.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { createConflictError } from "#/lib/server/api/errors.ts";
import { authenticatedProcedure, createPullProcedure, ownerProcedure } from "#/lib/server/api/procedures.ts";
import {
  pullRefSchema,
  repositoryFilterFields,
  repositoryRefSchema,
} from "#/lib/server/api/routers/pulls/references.ts";
import { idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";
import { RECOVERY_KEY } from "#/lib/workflows/sweep/recover.ts";

const jobResponseSchema = z.object({
  id: z.string(),
  queue: z.enum(QUEUE_NAMES),
  isRecovery: z
    .boolean()
    .describe(
      "Whether this is the recovery job, which runs in the sweep queue and detects missed webhook deliveries",
    ),
  status: z.enum(["running", "waiting", "failed"]).describe("A failed job is retried at `dueAt`"),
  failures: z.int(), // The number of failed attempts.
  error: z.string().nullable().describe("The error of the last attempt"),
  dueAt: timestampSchema,
  repository: repositoryRefSchema.nullable(),
  pull: pullRefSchema.nullable(),
});

const MAX_LISTED_JOBS = 100;

export const listQueuedJobs = authenticatedProcedure
  .route({
    method: "GET",
    path: "/jobs",
    summary: "List running, waiting and failed jobs, with failed jobs first",
  })
  .input(z.object(repositoryFilterFields))
  .output(z.object({ items: z.array(jobResponseSchema).max(MAX_LISTED_JOBS), total: z.int() }))
  .handler(async ({ input: { repositoryId }, context: { db, viewer } }) => {
    const rows = await listJobs(db, getRepositoryScope(viewer, repositoryId), MAX_LISTED_JOBS);
    const jobResponses = rows.map((row) => ({
      ...row,
      isRecovery: row.queue === "sweep" && row.key === String(RECOVERY_KEY),
      status: getJobStatus(row),
      dueAt: (row.dueAt as Date).toISOString(),
    }));
    return { items: jobResponses, total: rows[0]?.totalJobCount ?? 0 };
  });

export const retryJobs = createPullProcedure("write")
  .route({
    method: "POST",
    path: "/pulls/{pullId}/jobs/retry",
    successStatus: 204,
    summary: "Retry a pull request's failed jobs immediately",
  })
  .input(z.object({ pullId: idSchema }))
  .handler(({ input: { pullId }, context: { db } }) => retryFailedJobs(db, pullId));

export const retryAllJobs = ownerProcedure
  .route({
    method: "POST",
    path: "/jobs/retry",
    successStatus: 204,
    summary: "Retry all failed jobs immediately",
  })
  .handler(({ context: { db } }) => retryFailedJobs(db));

function getJobStatus({
  state,
  failures: failureCount,
}: ListedJob): z.infer<typeof jobResponseSchema>["status"] {
  if (state === "active") return "running";
  return failureCount > 0 ? "failed" : "waiting";
}

async function retryFailedJobs(db: Db, pullId?: number): Promise<void> {
  if (!(await makeFailedJobsDue(db, pullId)))
    throw createConflictError(`There is no failed job to retry${pullId ? ` for pullId ${pullId}` : ""}.`);
}
