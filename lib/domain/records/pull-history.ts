import type { EffectRow } from "./effect.ts";
import type { FeedbackRow } from "./feedback.ts";
import type { FindingEventRow, FindingRow } from "./finding.ts";
import type { IterationRow } from "./iteration.ts";
import type { ActionRow, LabelEvent, PullRow } from "./pull.ts";
import type { AccountRow, RepositoryRow } from "./repository.ts";

export type IterationSummary = Omit<IterationRow, "brief" | "coverage" | "inputSnapshot">;

export type TrackedFinding = FindingRow & { events: FindingEventRow[] };

/** All child rows of one pull request. Each list is ordered oldest first. */
export type PullHistory = {
  /** The review iterations. They share one number sequence with `respondIterations`. */
  iterations: IterationSummary[];
  respondIterations: IterationSummary[];
  feedback: FeedbackRow[];
  labelings: LabelEvent[];
  findings: TrackedFinding[];
  acts: ActionRow[];
  effects: EffectRow[];
};

export type PullContext = { pull: PullRow; repository: RepositoryRow; account: AccountRow };
