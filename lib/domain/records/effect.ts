import type { Decision } from "#/lib/domain/findings/decision.ts";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";

/** `rejected` is set by a user, `refused` by a GitHub error, and `stale` when the write leaves the desired state. */
export type EffectStatus = "held" | "pending" | "sent" | "stale" | "rejected" | "refused";

/** The decision, findings and events that a review published, so that later reviews do not repeat them. */
export type ReviewMetadata = {
  /** Null for a review that contains only replies. */
  decision: Decision | null;
  baseKey: string;
  /** The id of the action that overrode the decision or withdrew an override. */
  override?: number;
  findings: number[]; // Finding numbers.
  events: number[]; // Finding event ids.
};

export type EffectRow = {
  id: number;
  pullId: number;
  key: string;
  status: EffectStatus;
  write: GitHubWrite;
  reviewMetadata: ReviewMetadata | null;
  releasedBy: string | null; // The login of the user who released the hold.
  githubId: number | null;
  /** The SHAs of the commits that a `create-commits` write created. */
  shas: string[] | null;
  error: string | null;
  /** The code of `error`, if it requires special handling. */
  errorCode: "branch_moved" | null;
  /** The number of attempts with an inconclusive result. */
  attempts: number;
  /** The latest time at which a request for the effect can start or have started, while its result is unknown. */
  claimedAt: Date | null;
  createdAt: Date;
  sentAt: Date | null;
};
