import type { FindingRow } from "#/lib/domain/records/finding.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";

/** The outcomes of a finding that the judge kept. */
export const KEPT_OUTCOMES = ["fixed", "overruled", "stillOpen", "mergedUnfixed", "closedUnfixed"] as const;

export const FINDING_OUTCOMES = [...KEPT_OUTCOMES, "dropped"] as const;
export type FindingOutcome = (typeof FINDING_OUTCOMES)[number];

const OUTCOME_BY_STATUS: Record<FindingRow["status"], FindingOutcome | "unfixed" | null> = {
  fixed: "fixed",
  dismissed: "overruled",
  withdrawn: "overruled",
  conceded: "overruled",
  open: "unfixed",
  deferred: "unfixed",
  dropped: "dropped",
  noted: "dropped",
  merged: null,
  unruled: null,
};

export const STORED_STATUSES = Object.keys(OUTCOME_BY_STATUS) as FindingRow["status"][];

const UNFIXED_OUTCOME_BY_PULL_STATE = {
  open: "stillOpen",
  merged: "mergedUnfixed",
  closed: "closedUnfixed",
} as const;

/**
 * Returns null if `status` is `unruled`, or `merged` for a duplicate, which is counted under the finding that it was
 * merged into.
 */
export function getFindingOutcome(
  status: FindingRow["status"],
  pullState: PullRow["state"],
): FindingOutcome | null {
  const outcome = OUTCOME_BY_STATUS[status];
  return outcome === "unfixed" ? UNFIXED_OUTCOME_BY_PULL_STATE[pullState] : outcome;
}
