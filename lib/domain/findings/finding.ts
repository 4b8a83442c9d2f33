import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { type FindingCategory, type Severity, sortBySeverity } from "./severity.ts";

export const REVIEWERS = ["performance", "robustness", "standards", "contracts", "spec"] as const;
export type Reviewer = (typeof REVIEWERS)[number];

/** The stage role of the single reviewer that covers every field for a small push. No finding is attributed to it. */
export const COMBINED_REVIEWER = "combined";

/** The role of a policy's custom reviewer is its lowercase name after this prefix. */
export const CUSTOM_ROLE_PREFIX = "custom:";
export type CustomRole = `${typeof CUSTOM_ROLE_PREFIX}${string}`;

/** A reviewer that findings are attributed to. */
export type PanelReviewer = Reviewer | CustomRole;
export type ReviewerRole = PanelReviewer | typeof COMBINED_REVIEWER;

/** Returns `role` without `CUSTOM_ROLE_PREFIX`, or null if it is not a custom role. */
export function getCustomReviewerName(role: string): string | null {
  return role.startsWith(CUSTOM_ROLE_PREFIX) ? role.slice(CUSTOM_ROLE_PREFIX.length) : null;
}

/** Finding sources that use no model: the secret scan of added lines, and failed checks. */
const TOOL_SOURCES = ["secretlint", "ci"] as const;

/**
 * The rule, guideline or lesson that a finding cites. `text` and `severity` are copied, because a lesson or a rule can
 * be edited or deleted.
 */
export type GuidelineReference =
  | { kind: "lesson"; id: number; text: string }
  | { kind: "guideline"; path: string }
  | { kind: "rule"; id: string; severity?: Severity };

export const CONFIDENCE_LEVELS = ["high", "medium", "low"] as const;

/** One problem, as reported by one role. `basis` is the rule, guideline or lesson that the finding cites. */
export type RawFinding = {
  /** The critic raises a finding when it confirms a handoff note, or finds another defect while it tests a finding. */
  raisedBy: PanelReviewer | "critic" | (typeof TOOL_SOURCES)[number];
  location: CodeLocation;
  category: FindingCategory;
  severity: Severity;
  /** The role's own estimate that the defect is real. Absent for tools and for findings of release 0.1. */
  confidence?: (typeof CONFIDENCE_LEVELS)[number];
  title: string;
  claim: string;
  evidence: string;
  assumptions: string;
  fix: string;
  /** Code to replace exactly the lines of `location`. */
  suggestion: string | null;
  basis?: GuidelineReference;
};

export function isFromTool({ raisedBy }: RawFinding): boolean {
  return TOOL_SOURCES.some((tool) => tool === raisedBy);
}

/** The most severe raw finding for a problem. `sources` has all raw findings that were merged into it. */
export type CandidateFinding = Omit<RawFinding, "raisedBy"> & { number: number; sources: RawFinding[] };

export type Critique = {
  opinion: "upheld" | "rejected" | "downgraded";
  severity: Severity;
  reason: string;
};

export type Citation = { path: string; side: CodeLocation["side"]; line: number; quote: string };

export type Ruling = {
  outcome: "keep" | "drop" | "note";
  severity: Severity;
  reason: string;
  citations: Citation[];
  /** Whether `citations` is not empty and every quote was found in the repository. */
  verified: boolean;
  duplicateOf: number | null;
  suggestionHolds: boolean; // Whether the judge confirmed that the finding's `suggestion` is correct.
  /** Whether the judge amended the claim to cover every source and every duplicate in the same batch. */
  isClaimAmended?: boolean;
  /** Whether this finding was in the judge's input when it amended the claim of finding `duplicateOf`. */
  isCoveredByDuplicate?: boolean;
};

export type JudgedCandidate = CandidateFinding & {
  critique: Critique | null;
  ruling: Ruling | null;
  /** Set if the critic raised the finding. `isAddition` is false if it results from a handoff note. */
  criticOrigin?: { batchId: string; isAddition: boolean };
};

/** `unruled` means that the review failed before the judge ruled on the finding. */
export type Disposition = "kept" | "dropped" | "noted" | "merged" | "unruled";

/** The input of a severity rule. `severity` is the panel's value, before any rule applies. */
export type GradableFinding = Pick<RawFinding, "category" | "severity"> & {
  path: string;
  raisedBy: RawFinding["raisedBy"][];
};

/** The data needed to regrade a finding under other severity rules. */
export type Grading = GradableFinding & {
  /** Whether an earlier review covered this code. If so, the finding is kept only if it is a P0. */
  onReadCode: boolean;
  /** The number of the finding that this one duplicates, even if a rule ignored it before the merge. */
  partOf: number | null;
};

export type Finding = JudgedCandidate & {
  /** The input for regrading. Set only if the judge kept the finding. */
  grading?: Grading;
  disposition: Disposition;
  /** The number of the finding that this one was merged into. */
  mergedInto: number | null;
  /** Explanations of each change that code made to the judge's ruling. */
  remarks: string[];
  /** Whether the judge confirmed the suggestion, and the file still parses with it applied. */
  committable: boolean;
};

const FINDING_STATUSES = ["open", "fixed", "withdrawn", "deferred", "conceded", "dismissed"] as const;

/** The lifecycle status of a kept finding across the iterations of a pull request. */
export type FindingStatus = (typeof FINDING_STATUSES)[number];

/** Statuses of findings that are neither fixed nor refuted. */
export const UNFIXED_STATUSES: (FindingStatus | Exclude<Disposition, "kept">)[] = ["open", "deferred"];

export function isFindingStatus(status: FindingStatus | Disposition): status is FindingStatus {
  return FINDING_STATUSES.some((knownStatus) => knownStatus === status);
}

/** A finding of an earlier iteration, which the panel must not raise again. */
export type KnownFinding = Pick<
  CandidateFinding,
  "number" | "location" | "category" | "severity" | "title" | "claim"
> & { status: FindingStatus };

/** A follow-up note of an earlier iteration, which must not be listed twice. */
export type KnownNote = Omit<KnownFinding, "status"> & { status: "noted" };

export function formatFindingId(number: number): string {
  return `F-${number}`;
}

export function containsFindingId(text: string, number: number): boolean {
  return new RegExp(String.raw`\bF-?${number}\b`, "i").test(text);
}

/**
 * Returns a location in `path` without a line range, for a file-level finding or one whose line could not be verified.
 */
export function createFileLocation(path: string): CodeLocation {
  return { path, side: "head", start: 0, end: 0 };
}

export function describeLocation({ path, side, start, end }: CodeLocation): string {
  if (start === 0) return path;
  return `${path}:${start}${end > start ? `-${end}` : ""}${side === "base" ? " (before the change)" : ""}`;
}

/** Returns the `findings` with the disposition `kept`, by descending severity. */
export function listKeptFindings<
  JudgedFinding extends { disposition: string; severity: Severity; number: number },
>(findings: JudgedFinding[]): JudgedFinding[] {
  return sortBySeverity(findings.filter(({ disposition }) => disposition === "kept"));
}
