import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { PartFile } from "#/lib/domain/diff/risk.ts";
import type { KnownFinding, KnownNote, RawFinding } from "#/lib/domain/findings/finding.ts";
import type { CustomReviewer } from "#/lib/domain/policy/team-rules.ts";
import type { PullMessage } from "#/lib/domain/pull/pull-metadata.ts";
import type { ReviewScope } from "#/lib/domain/report/report.ts";
import type { PanelProgress } from "#/lib/engine/panel/plan-parts.ts";
import type { ExcerptSpan } from "#/lib/engine/related-code/snippet-candidate.ts";

export type TextDocument = { path: string; text: string };

export type OpenFinding = KnownFinding & {
  evidence: string;
  fix: string;
  thread: { author: string; body: string }[];
};

export type Brief = {
  /** The prompt context shared by all parts. */
  context: string;
  /** The numbered diff, split into parts of limited size. */
  parts: string[];
  /** The files of each part. Like `diffDigest`, it is absent from briefs that an earlier release stored. */
  partFiles?: PartFile[][];
  /** A hash of the diff that the parts show, without their related code. */
  diffDigest?: string;
  /** The stages that earlier attempts at these parts completed. */
  progress?: PanelProgress;
  /** The head line ranges that the parts include as related code. */
  spans: ExcerptSpan[];
  /** Findings from the secret scan and failed checks. They skip the reviewers and go to the critic. */
  evidence: RawFinding[];
  scope: ReviewScope;
  /** The ids of the tickets in `context` that must not be disclosed in a public repository. */
  privateTicketIds?: string[];
  /** The policy's custom reviewers, with masked instructions. */
  customReviewers?: CustomReviewer[];
  /** The finding number to assign to the first new finding. */
  firstNumber: number;
  /** The findings of earlier iterations. */
  known: KnownFinding[];
  /**
   * The follow-up notes of earlier iterations. Absent in a first review, and in briefs that an earlier release
   * stored.
   */
  knownNotes?: KnownNote[];
  /** In a later iteration, the lines that changed since the last complete review. Null if every line is new. */
  newLines: CodeLocation[] | null;
  /** The number of lines added and removed since the last complete review. Absent if the whole change is read. */
  pushedLineCount?: number;
  recheck: { findings: OpenFinding[]; messages: PullMessage[] };
};
