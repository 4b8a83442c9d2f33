import * as z from "zod";
import { hasPendingEffect } from "#/db/queries/effects.ts";
import { loadPullStatusRows } from "#/db/queries/lists/pull-summaries.ts";
import { findPullId } from "#/db/queries/lists/pulls.ts";
import { getRepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { createNotFoundError, createValidationError } from "#/lib/server/api/errors.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { resolveRepositoryId } from "#/lib/server/api/routers/findings/filters.ts";
import { ordinalSchema } from "#/lib/server/api/schemas.ts";
import { statusResponseSchema, toPullStatus } from "./pull-status.ts";
import { pullSummarySchema } from "./pull-summary.ts";

const nameSchema = z.string().min(1).max(100);

const reviewStatusResponseSchema = pullSummarySchema
  .pick({ id: true, number: true, title: true, state: true, verdict: true })
  .extend({
    head: z.string().nullable().describe("The head SHA as of the last sync"),
    isInProgress: z
      .boolean()
      .describe("Whether a review is in progress or being posted. False while it waits for quota"),
    status: statusResponseSchema,
  });

export type ReviewStatusResponse = z.infer<typeof reviewStatusResponseSchema>;

export const getReviewStatus = authenticatedProcedure
  .route({
    method: "GET",
    path: "/repos/{owner}/{repo}/review-status",
    summary: "Read the review status of a pull request, by its number or its head branch",
  })
  .input(
    z.object({
      owner: nameSchema,
      repo: nameSchema,
      number: ordinalSchema.optional(),
      branch: z.string().min(1).max(1000).optional(),
    }),
  )
  .output(reviewStatusResponseSchema)
  .handler(async ({ input: { owner, repo, number, branch }, context: { db, viewer } }) => {
    const scope = getRepositoryScope(viewer, await resolveRepositoryId(db, viewer, `${owner}/${repo}`));
    const pullSelector = number ? { number } : branch && { headRef: branch };
    if (!pullSelector) throw createValidationError({ field: "number", message: "or `branch` is required" });
    const pullId = await findPullId(db, scope, pullSelector);
    const rows = pullId ? await loadPullStatusRows(db, [pullId]) : null;
    const row = rows?.pulls[0];
    if (!rows || !row) throw createNotFoundError("pull request");

    // The check is still running between the end of an iteration and the sync that evaluates it.
    const isInProgress = row.check?.conclusion === null || (await hasPendingEffect(db, row.id));
    return { ...row, isInProgress, status: toPullStatus(row, rows) };
  });
