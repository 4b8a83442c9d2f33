import type { FindingEventRow, FindingRow } from "./finding.ts";
import type { IterationRow } from "./iteration.ts";
import type { ActionRow } from "./pull.ts";

export type PastReview = Pick<
  IterationRow,
  "id" | "pullId" | "number" | "status" | "carriedOver" | "head" | "baseKey"
> & {
  /** The end time in epoch milliseconds, like `PastFindingEvent.at`. */
  endedAt: number;
};

export type PastFinding = Pick<
  FindingRow,
  "id" | "pullId" | "number" | "raisedIn" | "status" | "severity" | "progress" | "grading"
>;

export type PastFindingEvent = Pick<FindingEventRow, "findingId" | "iterationId" | "kind" | "severity"> & {
  at: number; // The event time in epoch milliseconds.
};

/** The rows of one pull request that its decisions depend on. Each list is ordered oldest first. */
export type DecisionHistory = {
  pullId: number;
  repositoryId: number;
  reviews: PastReview[];
  findings: (PastFinding & { events: PastFindingEvent[] })[];
  overrides: ActionRow[];
};
