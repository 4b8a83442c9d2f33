import type { Decision, Verdict } from "#/lib/domain/findings/decision.ts";
import type { Severity } from "#/lib/domain/findings/severity.ts";
import type { MergeCondition } from "#/lib/domain/merge/conditions.ts";
import type { CheckContent } from "#/lib/domain/pull/write.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";

/** The head at which a label was applied, which only its webhook reports. `at` is the time in ISO 8601. */
export type LabelEvent = { name: string; sender: string; head: string; baseRef: string; at: string };

export type ActionKind =
  | "review"
  | "full review"
  | "rerun"
  | "continue"
  | "pause"
  | "resume"
  | "dismiss"
  | "restore"
  | "regrade"
  | "confirm"
  | "override"
  | "fix"
  | "remember"
  | "approve"
  | "release"
  | "reject"
  /** A reply without a state change: `help`, `config`, or a command that could not be executed. */
  | "inquiry"
  /** The actor lacked the required permission. */
  | "refused";

/** The action kinds that request a review. */
export const REVIEW_REQUEST_KINDS: ActionKind[] = ["review", "full review", "rerun", "continue"];

/** Identifies a comment, for reactions and replies. `inThreadOf` is the id of its thread's first comment. */
export type CommentOrigin = { nodeId: string; url: string; inThreadOf: number | null };

export type ActionDetail = {
  /** For an override: the user's decision, or null for a withdrawal, and the base that it applies to. */
  decision?: Decision | null;
  baseKey?: string;
  /** For an override: the severity of each finding that was open, by its number. */
  seen?: Record<number, Severity>;
  /** The spending limit of a continuation, in dollars. */
  maxUsd?: number;
  /** The new severity of a regrade. */
  severity?: Severity;
  /** The decision or severity that an override or a regrade replaced. */
  replaced?: Decision | Severity;
  /**
   * The hold that was released or rejected. `of` is the kind of held content, and `original` has the fix commits before
   * the user's edit.
   */
  hold?: { key: string; of: "review" | "fixes"; isEdited: boolean; original?: FixCommit[] };
};

export type PullRow = {
  id: number;
  repositoryId: number;
  /** Negative for a trial, so that no lookup by a GitHub number matches it. `trialOf` is then the real number. */
  number: number;
  trialId: number | null;
  trialOf: number | null;
  /** Part of each marker, so that posts from an instance with another database are not attributed to this row. */
  nonce: string;
  title: string | null;
  author: string | null;
  authorId: number | null;
  state: "open" | "closed" | "merged";
  isDraft: boolean | null;
  head: string | null;
  headRef: string | null;
  base: string | null;
  baseRef: string | null;
  /** When this head and base became ready for CI, and the label and review request events present at that time. */
  headSeenAt: Date | null;
  eventsAtHead: string[];
  updatedAt: Date | null;
  /**
   * Whether the pull request was opened or changed after its repository was connected, and is therefore not in the
   * backlog.
   */
  isAutoReviewable: boolean;
  verdict: Verdict | null;
  decision: Decision | null;
  /** The escalation reasons. Empty if no user action is needed. */
  attentionReasons: string[];
  /** This pull request's result at `head`. GitHub shows the worst result of the pull requests at that commit. */
  check: CheckContent | null;
  mergeConditions: MergeCondition[] | null;
  /** Whether a merge or a CI fix depends on the checks. If so, every check event and sweep triggers a sync. */
  isAwaitingCi: boolean;
  /** The keys of comments made while responding was disabled. Enabling it does not make them pending. */
  skippedCommentKeys: string[];
  /** The keys of the notification events that have been enqueued. */
  notifiedEventKeys: string[];
  syncedAt: Date | null;
  /** Whether `daily_figures` reflects the current row. */
  isAggregated: boolean;
  isMergedUnfixed: boolean;
  /** The full-text search vector. The number has weight A. Punctuation is removed, so that a path splits into words. */
  searchVector: string | null;
};

export type ActionRow = {
  id: number;
  pullId: number;
  /** The key of the comment, event or delivery that caused the action, used as an idempotency key. */
  source: string;
  kind: ActionKind;
  actor: string;
  /** Identifies the actor, because a login can be renamed and reused by another user. */
  actorId: number | null;
  head: string;
  /** Null if there is no comment to react to. */
  origin: CommentOrigin | null;
  response: string | null;
  /** The numbers of the affected findings. */
  findings: number[];
  reason: string | null;
  detail: ActionDetail;
  createdAt: Date;
};

export type NewAction = Pick<ActionRow, "source" | "kind" | "actor" | "actorId" | "origin" | "response"> &
  Partial<Pick<ActionRow, "findings" | "reason" | "detail">>;

export const MAX_REASON_CHARACTERS = 2_000;
