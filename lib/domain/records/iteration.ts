import type { ReviewCoverage } from "#/lib/domain/diff/coverage.ts";
import type { Decision, Verdict } from "#/lib/domain/findings/decision.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { PullMessage, PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import type { PanelOutput, ReviewScope } from "#/lib/domain/report/report.ts";
import type { FeedbackItem, FixCommit } from "#/lib/domain/respond/feedback.ts";
import type { TextAuthors } from "#/lib/domain/tickets/ticket.ts";
import type { CommentOrigin } from "./pull.ts";

/** `waiting` means waiting for quota. `stopped` means cancelled by a push, a pause or a close. */
export type IterationStatus = "queued" | "running" | "waiting" | "complete" | "incomplete" | "stopped";

export const ACTIVE_STATUSES: IterationStatus[] = ["queued", "running", "waiting"];

/**
 * The review requests, messages and feedback items that an iteration handles. An item that belongs to no iteration is
 * pending.
 */
export type IterationTriggers = {
  trigger: "change" | "request" | "reply" | "feedback";
  /** Whether to review the whole change, ignoring earlier coverage. */
  full: boolean;
  requests: number[]; // The ids of the actions that requested the review.
  messages: (PullMessage & { origin: CommentOrigin | null })[];
  /** The feedback items of a respond iteration, which has no requests or messages. */
  asks: FeedbackItem[];
  /** The spending limit in dollars that an admin set for a continuation. */
  allowedUsd?: number;
  /** For a continuation: the id of its `continue` action. Iterations with the same id share `allowedUsd`. */
  allowanceId?: number;
  /** For an iteration that records an import of posts from GitHub: the keys of the comments that they answer. */
  answeredKeys?: string[];
};

/**
 * GitHub data captured at enqueue time, so that the iteration needs only git to run. `subject` is the stored key of the
 * pull request's metadata.
 */
export type InputSnapshot = {
  subject: PullMetadata;
  /** The last editor of each text. Absent in a trial and in rows from release 0.1, which load no tickets. */
  textAuthors?: TextAuthors;
  base: string;
  defaultHead: string;
  canPush: boolean;
  /** The comments in each open or withdrawn finding's thread, by finding number. */
  threads: Record<number, { author: string; body: string }[]>;
};

/** `text` is null for the entry that records the attempt. A later entry with the same `jobId` has the result. */
export type CiExplanation = { jobId: number; text: string | null };

export type IterationOutcome = Omit<PanelOutput, "findings"> & {
  scope: ReviewScope | null;
  notices: string[];
  answers: { key: string; answer: string }[];
  /** Added after the iteration has ended. */
  ciExplanations?: CiExplanation[];
};

export type IterationRow = {
  id: number;
  pullId: number;
  number: number;
  kind: "review" | "respond";
  status: IterationStatus;
  /** The reason for status `waiting` or `stopped`. */
  reason: string | null;
  head: string;
  baseRef: string;
  /** Distinguishes this base from the same branch after a force-push. */
  baseKey: string;
  triggers: IterationTriggers;
  inputSnapshot: InputSnapshot;
  policy: Policy;
  /** Serialized JSON. A resumed iteration must repeat its requests byte for byte, and jsonb reorders keys. */
  brief: string | null;
  coverage: ReviewCoverage | null;
  /**
   * A review's estimated cost in micro-dollars, for `typical` and `heavy` token usage. It is stored before the first
   * model call.
   */
  estimate: { typical: number; heavy: number; extraCacheWrites?: number } | null;
  outcome: IterationOutcome | null;
  /** The fix commits that a respond iteration generated. */
  commits: FixCommit[];
  /**
   * Whether the iteration read no new code and had no disputed finding. If so, it does not count toward the iteration
   * limit.
   */
  carriedOver: boolean;
  verdict: Verdict | null;
  decision: Decision | null;
  /** Incremented each time that a worker claims the iteration. */
  fencingToken: number;
  /** The number of runs that ended in an error outside the model, such as a failed fetch. */
  errorCount: number;
  createdAt: Date;
  dueAt: Date;
  startedAt: Date | null;
  endedAt: Date | null;
  /** When a probe detected the end of the outage that made the iteration incomplete. */
  recoveredAt: Date | null;
  /** When retention deleted `brief` and the prompts and responses of the model calls. */
  transcriptExpiredAt: Date | null;
};
