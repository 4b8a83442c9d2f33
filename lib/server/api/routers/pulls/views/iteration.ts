import * as z from "zod";
import type { StageUsage } from "#/db/queries/details/stage-usage.ts";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import type { IterationSummary } from "#/lib/domain/records/pull-history.ts";
import { describeFailures } from "#/lib/domain/report/finding-text.ts";
import { findRemainingReviewEstimate } from "#/lib/domain/report/remaining-review-estimate.ts";
import { timestampSchema } from "#/lib/server/api/schemas.ts";
import { spanResponseFields, toSpanResponse } from "./span.ts";
import { spendingResponseSchema, sumUsage } from "./spending.ts";

export const verdictResponseSchema = z.enum(["PASS", "NEEDS_CHANGES", "INCOMPLETE"]);

const stageResponseSchema = z.object({
  part: z.int(),
  role: z.string(),
  task: z.string().describe("Distinguishes the batches of one role in one part."),
  status: z.enum(["running", "done", "failed", "stopped", "skipped"]),
  lines: z.array(z.string()).describe("The stage's result, one line per item, or its failure reason."),
  ...spanResponseFields,
  dollars: z.number(),
});

export const iterationResponseSchema = z.object({
  number: z.int(),
  kind: z.enum(["review", "respond"]),
  status: z.enum(["queued", "running", "waiting", "complete", "incomplete", "stopped"]),
  reason: z.string().nullable().describe("The reason why the iteration is waiting or was stopped."),
  trigger: z.enum(["change", "request", "reply", "feedback"]),
  isFull: z.boolean().describe("Whether a full review was requested, regardless of earlier coverage."),
  carriedOver: z
    .boolean()
    .describe("Whether the iteration had no new code and no disputed finding to review."),
  head: z.string(),
  baseRef: z.string(),
  verdict: verdictResponseSchema.nullable(),
  decision: z.enum(DECISIONS).nullable(),
  reviewers: z.array(z.string()),
  messages: z
    .array(
      z.object({
        key: z.string(),
        author: z.string(),
        body: z.string(),
        finding: z.int().nullable(),
        url: z.string().nullable(),
        answer: z.string().nullable(),
      }),
    )
    .describe("The replies and questions that it processed."),
  walkthrough: z.array(z.string()),
  failures: z.array(z.string()),
  notices: z.array(z.string()),
  stages: z.array(stageResponseSchema),
  spending: spendingResponseSchema,
  estimate: z
    .object({
      typicalDollars: z.number(),
      heavyDollars: z.number(),
      extraCacheDollars: z
        .number()
        .describe("The portion of each estimate that is spent on the separate prompt caches of role_models."),
    })
    .nullable()
    .describe("The cost estimated before the first model call, with typical and with heavy token usage."),
  shortfall: z
    .object({
      unreadPaths: z.array(z.string()),
      costliestFiles: z.array(z.object({ path: z.string(), dollars: z.number() })),
      remainingDollars: z.number(),
    })
    .nullable()
    .describe("The work that was skipped because of a spending limit, with estimated costs."),
  createdAt: timestampSchema,
  dueAt: timestampSchema,
  ...spanResponseFields,
});

export type IterationResponse = z.infer<typeof iterationResponseSchema>;
export type StageResponse = z.infer<typeof stageResponseSchema>;

export function toIterationResponse(
  iteration: IterationSummary,
  stageUsage: StageUsage[],
): IterationResponse {
  const { id, kind, triggers, outcome, policy, estimate } = iteration;
  const remainingReviewEstimate = findRemainingReviewEstimate(outcome?.failures);
  const stages = stageUsage.filter(({ iterationId }) => iterationId === id);
  return {
    ...iteration,
    ...toSpanResponse(iteration),
    createdAt: iteration.createdAt.toISOString(),
    dueAt: iteration.dueAt.toISOString(),
    trigger: triggers.trigger,
    isFull: triggers.full,
    reviewers:
      kind === "review" ? REVIEWERS.filter((reviewer) => !policy.skip_reviewers.includes(reviewer)) : [],
    messages: triggers.messages.map(({ origin, ...message }) => ({
      ...message,
      url: origin?.url ?? null,
      answer: outcome?.answers.find(({ key }) => key === message.key)?.answer ?? null,
    })),
    walkthrough: outcome?.walkthrough ?? [],
    failures: describeFailures(outcome?.failures ?? []),
    notices: outcome?.notices ?? [],
    stages: stages.map((stage) => toStageResponse(stage, iteration)),
    spending: sumUsage(stages),
    estimate: estimate && {
      typicalDollars: estimate.typical / 1e6,
      heavyDollars: estimate.heavy / 1e6,
      extraCacheDollars: (estimate.extraCacheWrites ?? 0) / 1e6,
    },
    shortfall: remainingReviewEstimate && {
      unreadPaths: remainingReviewEstimate.unreadPaths,
      costliestFiles: remainingReviewEstimate.costliestFiles.map(({ path, cost }) => ({
        path,
        dollars: cost / 1e6,
      })),
      remainingDollars: remainingReviewEstimate.remainingCost / 1e6,
    },
  };
}

/** A stage can still be `running` after its iteration stops: briefly, or permanently if the worker crashed. */
function toStageResponse(stage: StageUsage, { status, endedAt }: IterationSummary): StageResponse {
  const isInterrupted = stage.status === "running" && status !== "running";
  return {
    ...stage,
    ...toSpanResponse(isInterrupted ? { ...stage, endedAt: endedAt ?? stage.startedAt } : stage),
    status: isInterrupted ? "stopped" : stage.status,
    dollars: stage.cost / 1e6,
  };
}
