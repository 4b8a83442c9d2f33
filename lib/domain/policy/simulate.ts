import type { Decision } from "#/lib/domain/findings/decision.ts";
import { isFindingStatus } from "#/lib/domain/findings/finding.ts";
import { getHigherSeverity, type Severity } from "#/lib/domain/findings/severity.ts";
import { computeReviewStatus, type DecisionFinding } from "#/lib/domain/pull/review-status.ts";
import type { DecisionHistory, PastFindingEvent, PastReview } from "#/lib/domain/records/history.ts";
import type { Policy } from "./schema.ts";
import { createGrader, type FindingGrader } from "./severity-rules.ts";

export type SimulatedDecision = { review: PastReview; decision: Decision; openFindings: DecisionFinding[] };

type HistoryFinding = DecisionHistory["findings"][number];

/** A finding and its duplicates, each with its severity under the rules. A null severity means ignored. */
type FindingGroup = {
  number: number;
  primaryFinding: HistoryFinding;
  members: { finding: HistoryFinding; severity: Severity | null }[];
};

/** Recomputes each review's decision under `policy`, from the state of the findings when that review ended. */
export function createPolicySimulator(policy: Policy): (history: DecisionHistory) => SimulatedDecision[] {
  const gradeFinding = createGrader(policy.severity_rules, policy.rule_layers?.severity_rules);
  return ({ reviews, findings, overrides }) => {
    const findingGroups = groupDuplicateFindings(findings, gradeFinding);
    return reviews.map((review, index) => {
      const iterations = reviews.slice(0, index + 1);
      const countedFindings = findingGroups.flatMap(
        (findingGroup) => toFindingAtReview(findingGroup, review, iterations) ?? [],
      );
      const { decision, openFindings } = computeReviewStatus(
        review,
        { iterations, findings: countedFindings, acts: overrides },
        policy,
      );
      return { review, decision, openFindings };
    });
  };
}

function groupDuplicateFindings(findings: HistoryFinding[], gradeFinding: FindingGrader): FindingGroup[] {
  const groupsByFindingNumber = new Map<number, FindingGroup>();
  for (const finding of findings) {
    // A duplicate that a user restored is tracked separately.
    const primaryNumber = (!isFindingStatus(finding.status) && finding.grading?.partOf) || finding.number;
    const primaryFinding = findings.find((candidate) => candidate.number === primaryNumber) ?? finding;
    const findingGroup = groupsByFindingNumber.getOrInsert(primaryNumber, {
      number: primaryNumber,
      primaryFinding,
      members: [],
    });
    findingGroup.members.push({ finding, severity: computeSeverity(finding, gradeFinding) });
  }
  return [...groupsByFindingNumber.values()];
}

function computeSeverity(finding: HistoryFinding, gradeFinding: FindingGrader): Severity | null {
  if (!finding.grading) return finding.severity;
  const { severity, isIgnored } = gradeFinding(finding.grading);
  return isIgnored && !wasRestored(finding) ? null : severity;
}

function toFindingAtReview(
  { number, primaryFinding, members }: FindingGroup,
  review: PastReview,
  reviewsToDate: PastReview[],
): DecisionFinding | null {
  const isTracked = isFindingStatus(primaryFinding.status);
  if (isTracked && !wasOpen(primaryFinding, review)) return null;
  // An ignored finding is not tracked across pushes, so it applies only to the head at which it was raised.
  const isApplicable = ({ raisedIn }: HistoryFinding): boolean =>
    raisedIn <= review.id &&
    (isTracked || reviewsToDate.some(({ id, head }) => id === raisedIn && head === review.head));
  const applicableMembers = members.filter(({ finding }) => isApplicable(finding));
  const regradedSeverity = primaryFinding.events.findLast(({ kind }) => kind === "regraded")?.severity;
  const severities = applicableMembers.flatMap(({ severity }) => severity ?? []);
  const severity = regradedSeverity ?? (severities.length > 0 ? severities.reduce(getHigherSeverity) : null);
  if (!severity || applicableMembers.length === 0) return null;

  const isOnReadCode = applicableMembers.every(({ finding }) => finding.grading?.onReadCode);
  if (isOnReadCode && severity !== "P0" && !regradedSeverity && !wasRestored(primaryFinding)) return null;
  return {
    number,
    severity,
    status: "open",
    raisedIn: primaryFinding.raisedIn,
    progress: primaryFinding.progress,
  };
}

function wasOpen(finding: HistoryFinding, review: PastReview): boolean {
  const isBeforeReviewEnd = ({ iterationId, at }: PastFindingEvent): boolean =>
    iterationId === null ? at <= review.endedAt : iterationId <= review.id;
  const lastStatusEvent = finding.events.findLast(
    (event) => isStatusChange(event) && isBeforeReviewEnd(event),
  );
  return lastStatusEvent ? lastStatusEvent.kind === "reopened" : !wasRestored(finding);
}

/** Whether the first status change in `events` is a user's restore of a dropped finding. */
function wasRestored({ events }: HistoryFinding): boolean {
  return events.find(isStatusChange)?.kind === "reopened";
}

function isStatusChange({ kind }: PastFindingEvent): boolean {
  return !["upheld", "contested", "raised", "regraded"].includes(kind);
}
