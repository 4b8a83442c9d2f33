import { type CallCost, getStageKey } from "#/lib/cli/response-cache.ts";
import type { Finding, RawFinding } from "#/lib/domain/findings/finding.ts";
import { BASELINE_ROLE } from "./baseline.ts";
import { type FindingClaim, MATCHER_STAGE } from "./match.ts";

export const EVAL_STAGES = ["reviewers", "merge", "critic", "judge"] as const;
export type StageName = (typeof EVAL_STAGES)[number];

const TOTALS_FIELDS = [
  "defectCount",
  "findingCount",
  "matchedCount",
  "foundCount",
  "cost",
  "durationMs",
  "turnCount",
  "callCount",
] as const;

/**
 * The score of a review that ends after a given stage. `matchedCount` counts the findings that are the first to report
 * a defect, and `turnCount` the model calls that run in sequence. `cost` is in micro-dollars. `cost`, `durationMs`,
 * `turnCount` and `callCount` include earlier stages.
 */
export type EvalTotals = Record<(typeof TOTALS_FIELDS)[number], number>;

export type AccuracyMetrics = { precision: number | null; recall: number | null; f1: number | null };

/** Returns the findings that remain after each stage, with the text that a user would see. */
export function groupFindingsByStage(findings: Finding[]): Record<StageName, FindingClaim[]> {
  const listPrimarySources = (selectedFindings: Finding[]): RawFinding[] =>
    selectedFindings.flatMap(({ sources }) => sources.slice(0, 1));
  const excludeCriticFindings = (claims: RawFinding[]): RawFinding[] =>
    claims.filter(({ raisedBy }) => raisedBy !== "critic");
  return {
    reviewers: excludeCriticFindings([...new Set(findings.flatMap(({ sources }) => sources))]),
    merge: excludeCriticFindings(listPrimarySources(findings)),
    critic: listPrimarySources(findings.filter(({ critique }) => critique?.opinion !== "rejected")),
    judge: findings.filter(({ disposition }) => disposition === "kept"),
  };
}

export function computeStageTotals(
  findingsByStage: Record<StageName, FindingClaim[]>,
  defectIndexesByClaim: Map<FindingClaim, number[]>,
  defectCount: number,
  callCosts: CallCost[],
): Record<StageName, EvalTotals> {
  const costsByStage = EVAL_STAGES.map((stage) =>
    callCosts.filter(({ id }) => findStageByRole(id.role) === stage),
  );
  return mapStages((stage) =>
    computeTotals(
      findingsByStage[stage],
      defectIndexesByClaim,
      defectCount,
      costsByStage.slice(0, EVAL_STAGES.indexOf(stage) + 1),
    ),
  );
}

/**
 * Each defect counts once, so a duplicate finding lowers precision. `costsByStage` lists stages that run in sequence.
 */
export function computeTotals(
  claims: FindingClaim[],
  defectIndexesByClaim: Map<FindingClaim, number[]>,
  defectCount: number,
  costsByStage: CallCost[][],
): EvalTotals {
  const foundDefectIndexes = new Set<number>();
  let matchedCount = 0;
  for (const claim of claims) {
    const previousFoundCount = foundDefectIndexes.size;
    for (const index of defectIndexesByClaim.get(claim) ?? []) foundDefectIndexes.add(index);
    if (foundDefectIndexes.size > previousFoundCount) matchedCount += 1;
  }
  const sumSlowestTasks = (measureCall: (call: CallCost) => number): number =>
    sumNumbers(costsByStage.map((costs) => measureSlowestTask(costs, measureCall)));
  return {
    defectCount,
    findingCount: claims.length,
    matchedCount,
    foundCount: foundDefectIndexes.size,
    cost: sumNumbers(costsByStage.flat().map(({ cost }) => cost)),
    durationMs: sumSlowestTasks(({ ms }) => ms),
    turnCount: sumSlowestTasks(() => 1),
    callCount: costsByStage.flat().length,
  };
}

export function sumTotals(caseTotals: EvalTotals[]): EvalTotals {
  return Object.fromEntries(
    TOTALS_FIELDS.map((field) => [field, sumNumbers(caseTotals.map((totals) => totals[field]))]),
  ) as EvalTotals;
}

/** A metric is null if its denominator is zero. */
export function computeAccuracyMetrics({
  defectCount,
  findingCount,
  matchedCount,
  foundCount,
}: EvalTotals): AccuracyMetrics {
  const computeRatio = (numerator: number, denominator: number): number | null =>
    denominator === 0 ? null : numerator / denominator;
  return {
    precision: computeRatio(matchedCount, findingCount),
    recall: computeRatio(foundCount, defectCount),
    f1:
      foundCount === 0
        ? computeRatio(0, findingCount + defectCount)
        : (2 * matchedCount * foundCount) / (matchedCount * defectCount + foundCount * findingCount),
  };
}

/** Returns null if `values` is empty. */
export function computeMedian(values: number[]): number | null {
  const sortedValues = values.toSorted((a, b) => a - b);
  const middleValues = sortedValues.slice(
    Math.floor((sortedValues.length - 1) / 2),
    Math.floor(sortedValues.length / 2) + 1,
  );
  return middleValues.length === 0 ? null : sumNumbers(middleValues) / middleValues.length;
}

export function mapStages<Value>(getValue: (stage: StageName) => Value): Record<StageName, Value> {
  return Object.fromEntries(EVAL_STAGES.map((stage) => [stage, getValue(stage)])) as Record<StageName, Value>;
}

export function sumNumbers(numbers: number[]): number {
  return numbers.reduce((sum, value) => sum + value, 0);
}

function findStageByRole(role: string): StageName | null {
  if (role === MATCHER_STAGE.role || role === BASELINE_ROLE) return null;
  return role === "critic" || role === "judge" ? role : "reviewers";
}

/** The tasks of a stage run concurrently. Cached durations keep the result stable when a run is resumed. */
function measureSlowestTask(costs: CallCost[], measureCall: (call: CallCost) => number): number {
  const callsByTask = Map.groupBy(costs, ({ id }) => getStageKey(id));
  return Math.max(0, ...callsByTask.values().map((calls) => sumNumbers(calls.map(measureCall))));
}
