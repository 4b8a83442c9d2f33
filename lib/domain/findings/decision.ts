import { countBySeverity, type Severity } from "./severity.ts";

export const DECISIONS = ["APPROVE", "COMMENT", "REQUEST_CHANGES"] as const;
export type Decision = (typeof DECISIONS)[number];

export type Verdict = "PASS" | "NEEDS_CHANGES" | "INCOMPLETE";

export type ReviewConclusion = { verdict: Verdict; decision: Decision };

/**
 * `blockAtP1` is the number of open P1 findings that requests changes. An incomplete review can request changes but
 * never approves. A review that read no file never approves either.
 */
export function computeConclusion(
  openFindings: { severity: Severity }[],
  {
    isComplete,
    blockAtP1,
    hasReadFiles = true,
  }: { isComplete: boolean; blockAtP1: number; hasReadFiles?: boolean },
): ReviewConclusion {
  const { P0, P1 } = countBySeverity(openFindings);
  const verdict = !isComplete ? "INCOMPLETE" : P0 + P1 > 0 ? "NEEDS_CHANGES" : "PASS";
  if (P0 > 0 || P1 >= blockAtP1) return { verdict, decision: "REQUEST_CHANGES" };
  return { verdict, decision: verdict === "PASS" && hasReadFiles ? "APPROVE" : "COMMENT" };
}

/**
 * Whether `computeConclusion` returned `verdict` and `decision` because no file was read. An override can give the same
 * values.
 */
export function isNotReviewed({
  verdict,
  decision,
}: {
  verdict: Verdict | null;
  decision: Decision | null;
}): boolean {
  return verdict === "PASS" && decision === "COMMENT";
}
