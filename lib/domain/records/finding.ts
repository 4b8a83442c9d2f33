import type { CommentAnchor } from "#/lib/domain/diff/anchor.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { Disposition, Finding, FindingStatus, Grading } from "#/lib/domain/findings/finding.ts";
import type { HoldStatus } from "#/lib/domain/findings/hold.ts";
import type { FindingProgress } from "#/lib/domain/findings/lifecycle.ts";
import type { FindingComment } from "#/lib/domain/findings/reactions.ts";
import type { Severity } from "#/lib/domain/findings/severity.ts";

export type FindingRow = {
  id: number;
  pullId: number;
  number: number;
  raisedIn: number; // The id of the iteration that raised the finding.
  /** The raw findings, the critique and the ruling. Immutable. */
  original: Finding;
  /** Copied from `original`, so that a policy simulation does not load that column. */
  grading: Grading | null;
  /** A user's edits, made while the review was held. */
  textEdits: Partial<Pick<Finding, "title" | "claim" | "fix">> | null;
  /** Null unless a review that contained it was held. */
  holdStatus: HoldStatus | null;
  status: FindingStatus | Exclude<Disposition, "kept">;
  severity: Severity;
  progress: Omit<FindingProgress, "status">;
  /** The id of the last iteration in which the panel assessed the finding. */
  judgedIn: number;
  /** The head commit that `location` and `anchor` refer to. */
  locatedAt: string;
  location: CodeLocation;
  anchor: CommentAnchor | null;
  /** The finding's inline comment at the last sync. Null if that sync found no thread for the finding. */
  comment: FindingComment | null;
};

export type FindingEventRow = {
  id: number;
  findingId: number;
  iterationId: number | null;
  /** A panel role or a user's login. */
  actor: string;
  /** The user's GitHub id. Null for a panel role. */
  actorId: number | null;
  kind: Exclude<FindingStatus, "open"> | "upheld" | "contested" | "reopened" | "raised" | "regraded";
  text: string;
  /** The new severity of a `regraded` event. */
  severity: Severity | null;
  createdAt: Date;
};
