import type { Decision } from "#/lib/domain/findings/decision.ts";
import type { Severity } from "#/lib/domain/findings/severity.ts";
import type { DecisionFinding } from "#/lib/domain/pull/review-status.ts";
import type { DecisionHistory, PastReview } from "#/lib/domain/records/history.ts";
import type { Policy } from "./schema.ts";
import { createPolicySimulator } from "./simulate.ts";

export type DecisionChange = { before: Decision; after: Decision };
export type SeverityChange = { number: number; before: Severity | null; after: Severity | null };
export type ReviewDifference = DecisionChange & { review: PastReview; findings: SeverityChange[] };

/**
 * Compares `draftPolicy` with `savedPolicy`, not with the posted decisions: a past review may have used an older
 * policy, and that difference is not caused by `draftPolicy`. In each result, the API fields `before` and `after` are
 * the values under `savedPolicy` and `draftPolicy`.
 */
export function createPolicyComparator(
  savedPolicy: Policy,
  draftPolicy: Policy,
): (history: DecisionHistory) => ReviewDifference[] {
  const [simulateSavedPolicy, simulateDraftPolicy] = [
    createPolicySimulator(savedPolicy),
    createPolicySimulator(draftPolicy),
  ];
  return (history) => {
    const draftResults = simulateDraftPolicy(history);
    return simulateSavedPolicy(history).map((savedResult, index) => {
      const draftResult = draftResults[index] ?? savedResult;
      return {
        review: savedResult.review,
        before: savedResult.decision,
        after: draftResult.decision,
        findings: listSeverityChanges(savedResult.openFindings, draftResult.openFindings),
      };
    });
  };
}

export function countDecisionChanges(
  decisionChanges: DecisionChange[],
): (DecisionChange & { count: number })[] {
  const countsByChange = new Map<string, DecisionChange & { count: number }>();
  for (const { before, after } of decisionChanges) {
    const key = `${before} ${after}`;
    countsByChange.set(key, { before, after, count: (countsByChange.get(key)?.count ?? 0) + 1 });
  }
  return [...countsByChange.values()].toSorted((a, b) => b.count - a.count);
}

function listSeverityChanges(
  oldFindings: DecisionFinding[],
  newFindings: DecisionFinding[],
): SeverityChange[] {
  const findSeverity = (openFindings: DecisionFinding[], number: number): Severity | null =>
    openFindings.find((finding) => finding.number === number)?.severity ?? null;
  return [...new Set([...oldFindings, ...newFindings].map(({ number }) => number))]
    .map((number) => ({
      number,
      before: findSeverity(oldFindings, number),
      after: findSeverity(newFindings, number),
    }))
    .filter((severityChange) => severityChange.before !== severityChange.after);
}
