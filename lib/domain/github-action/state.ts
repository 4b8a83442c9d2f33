import { type Finding, isFromTool } from "#/lib/domain/findings/finding.ts";
import type { FindingHistory } from "#/lib/domain/findings/revise.ts";

export type ActionIteration = {
  id: number;
  status: "complete" | "incomplete";
  head: string;
  mergeBase: string;
  baseKey: string;
  /** The digest of the iteration's policy. An iteration with a different digest is not used as a baseline. */
  policyDigest: string;
  /** The finish time in Unix seconds, which is the precision of GitHub's timestamps. */
  finishedAt: number;
};

/** `isPosted` is true once a review contains the finding. */
export type ActionFinding = FindingHistory & { isPosted: boolean };

/**
 * The Action's state for a pull request. The Action has no database, so the state is stored in an HTML comment in its
 * posts. `nextNumber` is the next finding number, and `positives` has the reviewers' positive remarks.
 */
export type ActionState = {
  iterations: ActionIteration[];
  findings: ActionFinding[];
  nextNumber: number;
  walkthroughs: string[][];
  positives: string[];
};

export const EMPTY_STATE: ActionState = {
  iterations: [],
  findings: [],
  nextNumber: 1,
  walkthroughs: [],
  positives: [],
};

/** Removes the fields of `finding` that later runs do not read. */
export function stripUnusedFields(finding: Finding): Finding {
  const sources = finding.sources.map((source) =>
    isFromTool(source) ? source : { ...source, evidence: "", assumptions: "", fix: "", suggestion: null },
  );
  return { ...finding, sources, critique: null, ruling: null, grading: undefined, remarks: [] };
}
