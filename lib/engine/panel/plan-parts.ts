import { type PartFile, sortByRisk } from "#/lib/domain/diff/risk.ts";
import { isCertainDuplicate } from "#/lib/domain/findings/duplicates.ts";
import type { RawFinding } from "#/lib/domain/findings/finding.ts";
import { createProtectedPathMatcher } from "#/lib/domain/policy/protected-paths.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import type { CandidateSet } from "./candidate-set.ts";
import type { ReviewerFields } from "./combined-reviewer.ts";
import type { CandidateBatch } from "./critic.ts";
import type { ReviewerAssignment } from "./reviewer.ts";
import { listCustomReviewers, listReviewerFields } from "./select-reviewers.ts";

/** A batch that the critic or the judge did not finish. `docket` is the stored key of its candidate set. */
export type PendingBatch = { docket: CandidateSet; batch: CandidateBatch };

/** `reviewedFields` are those whose reviewers finished: their findings are ruled on or are in `pendingBatches`. */
export type PartProgress = { reviewedFields: ReviewerFields[number][]; pendingBatches: PendingBatch[] };

/**
 * `actual` is the total cost of the finished stages, and `typical` is the total of their typical estimates, both in
 * micro-dollars. The keys are stored in a review's progress.
 */
export type CostSample = { actual: number; typical: number };

/** The stages that earlier attempts at one brief completed. `parts` is keyed by part number. */
export type PanelProgress = { parts: Record<number, PartProgress>; costSample: CostSample };

/** The remaining work on one part. `diff` is null if the brief has no parts. */
export type PartPlan = PartProgress & {
  part: number;
  diff: string | null;
  files: PartFile[];
  reviewers: ReviewerAssignment[];
  evidence: RawFinding[];
};

/**
 * Returns one plan per part, by descending risk. The result is never empty, because evidence and rechecks need no
 * diff.
 */
export function planParts(brief: Brief, policy: Policy): [PartPlan, ...PartPlan[]] {
  const builtInReviewers = listReviewerFields(brief, policy).map((fields, index) => ({
    fields,
    shouldWriteWalkthrough: index === 0,
  }));
  const diffs = brief.parts.length > 0 ? brief.parts : [null];
  const unsortedPlans = diffs.map((diff, index): PartPlan => {
    const { reviewedFields = [], pendingBatches = [] } = brief.progress?.parts[index + 1] ?? {};
    const files = brief.partFiles?.[index] ?? [];
    const customReviewers = listCustomReviewers(brief, files).map(
      ({ role, instructions }): ReviewerAssignment => ({
        fields: [role],
        shouldWriteWalkthrough: false,
        customInstructions: instructions,
      }),
    );
    const reviewers = [...builtInReviewers, ...customReviewers].filter(
      ({ fields }) => diff !== null && fields.some((field) => !reviewedFields.includes(field)),
    );
    return { part: index + 1, diff, files, reviewers, reviewedFields, pendingBatches, evidence: [] };
  });
  const plans = sortByRisk(unsortedPlans, createProtectedPathMatcher(policy)) as [PartPlan, ...PartPlan[]];

  // Evidence is assigned to the first part that runs, because the budget may be exhausted after it.
  const pendingCandidates = plans.flatMap((plan) =>
    plan.pendingBatches.flatMap(({ batch }) => batch.candidates),
  );
  (plans.find(hasWork) ?? plans[0]).evidence = brief.evidence.filter(
    (finding) => !pendingCandidates.some((candidate) => isCertainDuplicate(candidate, finding)),
  );
  return plans;
}

export function hasWork({ reviewers, pendingBatches, evidence }: PartPlan): boolean {
  return reviewers.length + pendingBatches.length + evidence.length > 0;
}
