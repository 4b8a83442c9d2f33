import pLimit from "p-limit";
import type { Model } from "#/lib/adapters/model/model.ts";
import type { SkippedReviewer } from "#/lib/domain/report/report.ts";
import { recordToolCalls, type ToolCall } from "#/lib/engine/agent/record-tool-calls.ts";
import type { ReviewStageContext } from "#/lib/engine/agent/stage.ts";
import type { BatchedCandidates } from "./candidate-set.ts";
import type { PartCost } from "./cost-tracker.ts";
import { type CriticResult, runCritic } from "./critic.ts";
import { runJudge } from "./judge.ts";
import type { PartPlan, PendingBatch } from "./plan-parts.ts";
import { type ReviewerResult, runReviewer } from "./reviewer.ts";

type ReviewerResults = { reviews: ReviewerResult[]; unfinishedReviewers: PartPlan["reviewers"] };

type BatchResults = CriticResult & { pendingBatches: PendingBatch[] };

/** `remainingPlan` has the unfinished stages of the part. */
export type PartResult = CriticResult & { reviews: ReviewerResult[]; remainingPlan: PartPlan };

/** The stage count per batch: one critic stage and one judge stage. */
const STAGES_PER_BATCH = 2;

/**
 * Returns the number of concurrent tasks of `taskCostMicroDollars` that fit in `availableMicroDollars`, at least 1. At
 * a higher concurrency, all tasks could exceed the budget and fail.
 */
function computeConcurrency(availableMicroDollars: number, taskCostMicroDollars: number): number {
  return Math.max(Math.floor(availableMicroDollars / Math.max(taskCostMicroDollars, 1)), 1);
}

/**
 * Runs the part's reviewers. Their calls set `laterStageReserve` to the cost of one batch, capped at half of a finite
 * `availableBudget`.
 */
export async function runReviewers(
  stageContext: ReviewStageContext,
  { part, reviewers }: PartPlan,
  {
    cost,
    availableBudget,
    skippedReviewers,
  }: { cost: PartCost; availableBudget: number; skippedReviewers: SkippedReviewer[] },
): Promise<ReviewerResults> {
  for (const { reviewer, reason } of skippedReviewers)
    await stageContext.reportEvent({ part, role: reviewer, task: "", status: "skipped", lines: [reason] });
  const maxReserveMicroDollars = Number.isFinite(availableBudget)
    ? Math.max(Math.floor(availableBudget / 2), 0)
    : 0;
  const laterStageReserve = Math.min(STAGES_PER_BATCH * cost.stageCost, maxReserveMicroDollars);
  const limitConcurrency = pLimit(computeConcurrency(availableBudget - laterStageReserve, cost.stageCost));
  const callModelWithReserve: Model = (call) => stageContext.agent.model({ ...call, laterStageReserve });
  const reviews = await limitConcurrency.map(reviewers, (reviewer, index) => {
    // If reviewers run sequentially, the first needs no reserve, because no candidates exist yet.
    const needsReserve = index > 0 || limitConcurrency.concurrency > 1;
    const agent = needsReserve ? { ...stageContext.agent, model: callModelWithReserve } : stageContext.agent;
    return runReviewer({ ...stageContext, agent }, reviewer);
  });
  return {
    reviews: reviews.filter((review) => review !== null),
    unfinishedReviewers: reviewers.filter((_, index) => reviews[index] === null),
  };
}

/** Runs the critic and the judge on the pending batches of earlier attempts, and then on `batches`. */
export async function runBatches(
  stageContext: ReviewStageContext,
  { pendingBatches }: PartPlan,
  {
    candidateSet,
    batches,
    cost,
    availableBudget,
  }: BatchedCandidates & { cost: PartCost; availableBudget: number },
): Promise<BatchResults> {
  const lastTaskNumber = Math.max(0, ...pendingBatches.map(({ batch }) => Number(batch.task)));
  const newBatches = batches.map((batchItems, index) => ({
    docket: candidateSet,
    batch: { task: String(lastTaskNumber + index + 1), ...batchItems },
  }));
  const limitConcurrency = pLimit(computeConcurrency(availableBudget, STAGES_PER_BATCH * cost.stageCost));
  const batchResults = await limitConcurrency.map([...pendingBatches, ...newBatches], (pendingBatch) =>
    runBatch(stageContext, pendingBatch),
  );
  return {
    candidates: batchResults.flatMap((batchResult) => batchResult.candidates),
    leads: batchResults.flatMap((batchResult) => batchResult.leads),
    pendingBatches: batchResults.flatMap((batchResult) => batchResult.pendingBatches),
  };
}

export function toPartResult(
  plan: PartPlan,
  { reviews, unfinishedReviewers }: ReviewerResults,
  { pendingBatches, ...criticResult }: BatchResults,
): PartResult {
  const finishedReviewers = plan.reviewers.filter((reviewer) => !unfinishedReviewers.includes(reviewer));
  const reviewedFields = [...plan.reviewedFields, ...finishedReviewers.flatMap(({ fields }) => fields)];
  const remainingPlan = {
    ...plan,
    reviewers: unfinishedReviewers,
    reviewedFields,
    pendingBatches,
    evidence: [],
  };
  return { ...criticResult, reviews, remainingPlan };
}

async function runBatch(stageContext: ReviewStageContext, pendingBatch: PendingBatch): Promise<BatchResults> {
  const { docket: candidateSet, batch } = pendingBatch;
  const criticToolCalls: ToolCall[] = [];
  const criticResult = await runCritic(recordToolCalls(stageContext, criticToolCalls), candidateSet, batch);
  if (!criticResult) {
    const candidates = batch.candidates.map((candidate) => ({ ...candidate, critique: null, ruling: null }));
    return { candidates, leads: [], pendingBatches: [pendingBatch] };
  }
  const { candidates, leads: checkedNotes } = criticResult;
  const lookups = [...(candidateSet.lookups ?? []), ...criticResult.lookups];
  const judgedCandidates =
    candidates.length > 0
      ? await runJudge(
          stageContext,
          { ...candidateSet, lookups },
          { task: batch.task, candidates, criticToolCalls },
        )
      : [];
  return {
    candidates: judgedCandidates ?? candidates,
    leads: checkedNotes,
    pendingBatches: judgedCandidates ? [] : [pendingBatch],
  };
}
