import type { Model } from "#/lib/adapters/model/model.ts";
import { EFFORT_SETTINGS_BY_LEVEL } from "#/lib/domain/policy/effort.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { PanelOutput } from "#/lib/domain/report/report.ts";
import {
  type ReviewStageContext,
  type StageContext,
  type StageEvent,
  toStageFailure,
} from "#/lib/engine/agent/stage.ts";
import { createCodeTools } from "#/lib/engine/agent/tools.ts";
import { warmCacheFirst } from "#/lib/engine/agent/warm-cache.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";
import { addBudgetFailure } from "./budget-failure.ts";
import { batchCandidates } from "./candidate-set.ts";
import { createCostTracker } from "./cost-tracker.ts";
import { finalizeFindings } from "./finalize-findings.ts";
import { hasWork, type PanelProgress, type PartPlan, planParts } from "./plan-parts.ts";
import { buildSystemPrompt } from "./prompts/system.ts";
import { addQueryCache } from "./query-cache.ts";
import { type RecheckResult, recheckFindings } from "./recheck.ts";
import { OUTPUT_SCHEMA } from "./response-schemas.ts";
import { type PartResult, runBatches, runReviewers, toPartResult } from "./review-part.ts";
import { type PanelBudget, type PartRun, scheduleParts } from "./schedule-parts.ts";
import { getToolTurns, selectReviewers } from "./select-reviewers.ts";
import { markCommittable } from "./suggestion.ts";

export type PanelRequest = {
  brief: Brief;
  policy: Policy;
  maskedRepository: MaskedRepository;
  model: Model;
  /** If undefined, every part starts regardless of the remaining budget. */
  budget?: PanelBudget;
  signal: AbortSignal;
  onEvent(event: StageEvent): void | Promise<void>;
};

export type PanelResult = PanelOutput & RecheckResult & { progress: PanelProgress };

/**
 * Runs the panel on `request.brief`. A failed role is reported in `failures`. The promise rejects only on cancellation
 * or on an error that is not a model failure.
 */
export async function runPanel(request: PanelRequest): Promise<PanelResult> {
  const completionController = new AbortController();
  try {
    const signal = AbortSignal.any([request.signal, completionController.signal]);
    const maskedRepository = addQueryCache(request.maskedRepository);
    // The parts share the instructions and the context, and each part's roles share its diff as well.
    return await runPanelStages({
      ...request,
      maskedRepository,
      signal,
      model: warmCacheFirst(request.model),
    });
  } finally {
    completionController.abort();
  }
}

async function runPanelStages(untrackedRequest: PanelRequest): Promise<PanelResult> {
  const { brief, policy, maskedRepository, budget } = untrackedRequest;
  const { reviewers, skippedReviewers } = selectReviewers(brief, policy);
  const plans = planParts(brief, policy);
  const costTracker = createCostTracker(untrackedRequest, plans);
  const request = { ...untrackedRequest, model: costTracker.model };
  const failures: PanelOutput["failures"] = [];
  const reportEvent = async (event: StageEvent): Promise<void> => {
    if (event.status === "failed") failures.push(toStageFailure(event));
    if (event.status === "done") costTracker.recordFinishedStage(event);
    await request.onEvent(event);
  };
  const contextsByPart = new Map(
    plans.map(({ part, diff }) => [part, createStageContext(request, part, diff, reportEvent)]),
  );
  const getContext = ({ part }: PartPlan): ReviewStageContext =>
    contextsByPart.get(part) as ReviewStageContext;

  // Numbers are assigned in part order, not response order, so that a resumed review sends the same requests.
  const pendingCandidates = plans.flatMap((plan) =>
    plan.pendingBatches.flatMap(({ batch }) => batch.candidates),
  );
  let latestBatchesPromise = Promise.resolve(
    batchCandidates([], {
      soFar: pendingCandidates,
      known: [...brief.known, ...(brief.knownNotes ?? [])],
      nextNumber: brief.firstNumber,
    }),
  );

  function runPart(plan: PartPlan, availableBudget: number): PartRun<PartResult> {
    const stageContext = getContext(plan);
    const reviewsPromise = runReviewers(stageContext, plan, {
      cost: costTracker.estimatePart(plan),
      availableBudget,
      skippedReviewers,
    });
    latestBatchesPromise = Promise.all([reviewsPromise, latestBatchesPromise]).then(
      ([{ reviews }, { candidateSet }]) => batchCandidates(reviews, candidateSet, plan.evidence),
    );
    const resultPromise = Promise.all([reviewsPromise, latestBatchesPromise]).then(
      async ([reviewerResults, batchedCandidates]) => {
        const cost = costTracker.estimatePart(plan);
        const batchResults = await runBatches(stageContext, plan, {
          ...batchedCandidates,
          cost,
          availableBudget: availableBudget - cost.spentCost,
        });
        return toPartResult(plan, reviewerResults, batchResults);
      },
    );
    return { reviewsPromise, resultPromise };
  }

  const [{ partResults: unsortedPartResults, budgetStop }, recheckResult] = await Promise.all([
    scheduleParts(plans.filter(hasWork), { budget, tracker: costTracker }, runPart),
    recheckFindings(getContext(plans[0]), brief.recheck),
  ]);
  const partResults = unsortedPartResults.toSorted((a, b) => a.remainingPlan.part - b.remainingPlan.part);
  const remainingPlans = plans.map(
    (plan) =>
      partResults.find(({ remainingPlan }) => remainingPlan.part === plan.part)?.remainingPlan ?? plan,
  );

  const reviews = partResults.flatMap((part) => part.reviews);
  const candidates = partResults.flatMap((part) => part.candidates).toSorted((a, b) => a.number - b.number);
  const findings = finalizeFindings(
    candidates,
    brief,
    policy.severity_rules,
    policy.rule_layers?.severity_rules,
  );
  return {
    ...recheckResult,
    reviewers,
    skipped: skippedReviewers,
    findings: await markCommittable(maskedRepository, findings, brief),
    handoffs: partResults.flatMap((part) => part.leads),
    walkthrough: reviews.map(({ walkthrough }) => walkthrough).filter(Boolean),
    positives: [...new Set(reviews.flatMap(({ positiveRemarks }) => positiveRemarks))],
    failures: addBudgetFailure(failures, {
      remainingPlans: remainingPlans.filter(hasWork),
      tracker: costTracker,
      budgetStop,
      budgetHint: budget?.budgetHint ?? "",
    }),
    progress: {
      costSample: costTracker.costSample,
      parts: Object.fromEntries(
        remainingPlans.map(({ part, reviewedFields, pendingBatches }) => [
          part,
          { reviewedFields, pendingBatches },
        ]),
      ),
    },
  };
}

function createStageContext(
  request: PanelRequest,
  part: number,
  diff: string | null,
  reportEvent: StageContext["reportEvent"],
): ReviewStageContext {
  const { brief, policy, maskedRepository, model, signal } = request;
  const { thinkingLevel } = EFFORT_SETTINGS_BY_LEVEL[policy.effort];
  const toolTurns = getToolTurns(brief, policy);
  const prefix: StageContext["agent"]["prefix"] = {
    model: policy.model,
    effort: thinkingLevel,
    system: buildSystemPrompt(toolTurns),
    tools: createCodeTools(maskedRepository),
    outputSchema: OUTPUT_SCHEMA,
    documents: diff === null ? [brief.context] : [brief.context, diff],
  };
  return {
    part,
    maskedRepository,
    diff,
    scope: brief.scope,
    reportEvent,
    agent: { prefix, signal, policy, model: warmCacheFirst(model), maxToolTurns: toolTurns.maxCount },
  };
}
