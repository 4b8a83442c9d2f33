import * as z from "zod";
import type { Db } from "#/db/database.ts";
import { findLatestTrial, loadTrialReviews } from "#/db/queries/details/trial.ts";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { describeLocation } from "#/lib/domain/findings/finding.ts";
import { SEVERITIES, sortBySeverity } from "#/lib/domain/findings/severity.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";
import { computeCostForecast } from "#/lib/engine/budget/forecast.ts";
import { createRepositoryProcedure } from "#/lib/server/api/procedures.ts";
import { verdictResponseSchema } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import { idSchema, ordinalSchema, timestampSchema } from "#/lib/server/api/schemas.ts";

const reviewResponseSchema = z.object({
  pullId: idSchema.describe("The ID of the trial's copy of the pull request, for /pulls/{pullId}"),
  number: ordinalSchema,
  title: z.string(),
  status: z.enum(["queued", "running", "waiting", "complete", "incomplete", "stopped"]),
  reason: z.string().nullable().describe("The reason why the review is waiting, stopped or incomplete"),
  verdict: verdictResponseSchema.nullable(),
  decision: z.enum(DECISIONS).nullable(),
  costUsd: z.number(),
  isEstimate: z
    .boolean()
    .describe("Whether `costUsd` includes the estimated cost of an interrupted model call"),
  findings: z.array(
    z.object({
      number: ordinalSchema,
      severity: z.enum(SEVERITIES),
      title: z.string(),
      location: z.string(),
    }),
  ),
});

const forecastResponseSchema = z
  .object({
    opened: z.int().describe("Pull requests opened in the last `days` days"),
    days: z.number(),
    pullsPerMonth: z.int(),
    reviews: z.int().describe("The number of complete reviews that the forecast is based on"),
    perReview: z.number(),
    perMonth: z.number(),
    low: z.number(), // The monthly cost if every review costs as little as the cheapest one.
    high: z.number(), // The monthly cost if every review costs as much as the most expensive one.
  })
  .describe("The 30-day cost forecast in dollars, assuming one review per pull request");

export const trialResponseSchema = z.object({
  trial: z
    .object({
      startedBy: z.string(),
      startedAt: timestampSchema,
      isActive: z.boolean(),
      costUsd: z.number(),
      reviews: z.array(reviewResponseSchema),
      forecast: forecastResponseSchema.nullable(),
    })
    .nullable(),
});

export const getTrial = createRepositoryProcedure("read")
  .route({
    method: "GET",
    path: "/repositories/{repositoryId}/trial",
    summary: "Read a repository's latest trial",
  })
  .input(z.object({ repositoryId: idSchema }))
  .output(trialResponseSchema)
  .handler(({ context }) => loadTrialResponse(context.db, context.repository.id));

export async function loadTrialResponse(
  db: Db,
  repositoryId: number,
): Promise<z.infer<typeof trialResponseSchema>> {
  const latestTrial = await findLatestTrial(db, repositoryId);
  if (!latestTrial) return { trial: null };
  const reviews = await loadReviews(db, latestTrial.id);
  // Incomplete and zero-cost reviews would bias the forecast downward.
  const costsUsd = reviews
    .filter(({ status, costUsd }) => status === "complete" && costUsd > 0)
    .map(({ costUsd }) => costUsd);
  return {
    trial: {
      startedBy: latestTrial.startedBy,
      startedAt: latestTrial.createdAt.toISOString(),
      isActive: reviews.some(({ status }) => ACTIVE_STATUSES.includes(status)),
      costUsd: reviews.reduce((totalCostUsd, { costUsd }) => totalCostUsd + costUsd, 0),
      reviews,
      forecast: computeCostForecast(latestTrial.pace, costsUsd),
    },
  };
}

async function loadReviews(db: Db, trialId: number): Promise<z.infer<typeof reviewResponseSchema>[]> {
  const { rows, openFindings } = await loadTrialReviews(db, trialId);
  return rows.map((row) => ({
    pullId: row.pull.id,
    number: row.pull.trialOf ?? row.pull.number,
    title: row.pull.title ?? "",
    status: row.status,
    reason: row.reason ?? row.outcome?.failures[0]?.reason ?? null,
    verdict: row.verdict,
    decision: row.decision,
    costUsd: (row.cost ?? 0) / 1e6,
    isEstimate: row.estimatedCallCount > 0,
    findings: sortBySeverity(openFindings.filter(({ pullId }) => pullId === row.pull.id)).map(
      ({ number, severity, original, location }) => ({
        number,
        severity,
        title: original.title,
        location: describeLocation(location),
      }),
    ),
  }));
}
