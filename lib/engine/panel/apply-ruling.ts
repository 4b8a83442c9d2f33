import { appendUnstatedClaims } from "#/lib/domain/findings/duplicates.ts";
import type { Finding, JudgedCandidate } from "#/lib/domain/findings/finding.ts";
import { getLowerSeverity } from "#/lib/domain/findings/severity.ts";

const DISPOSITION_BY_OUTCOME = { keep: "kept", drop: "dropped", note: "noted" } as const;

const UNVERIFIED_REMARK = "What the judge quoted is not in the code, so the finding stands as it was raised.";
const LOW_CONFIDENCE_REMARK =
  "What the judge quoted is not in the code. The finding has low confidence, so the ruling can lower it, but not drop it.";
const UNVERIFIED_ADDITION_REMARK =
  "What the judge quoted is not in the code. The critic added this finding, so it needs a verified ruling.";

/**
 * Applies `candidate.ruling`. An unverified ruling drops only a critic's addition, which no other role has checked. For
 * other findings, it lowers the severity only if every source has low confidence.
 */
export function applyRuling(candidate: JudgedCandidate): Finding {
  const { ruling, sources } = candidate;
  const candidateWithAllClaims = appendUnstatedClaims(
    candidate,
    ruling?.isClaimAmended ? [] : sources.slice(1),
  );
  const finding = { ...candidateWithAllClaims, mergedInto: null, remarks: [], committable: false };
  if (!ruling) return { ...finding, disposition: "unruled" };
  if (ruling.verified)
    return { ...finding, disposition: DISPOSITION_BY_OUTCOME[ruling.outcome], severity: ruling.severity };
  if (candidate.criticOrigin?.isAddition)
    return { ...finding, disposition: "dropped", remarks: [UNVERIFIED_ADDITION_REMARK] };
  if (sources.some(({ confidence }) => confidence !== "low"))
    return { ...finding, disposition: "kept", remarks: [UNVERIFIED_REMARK] };
  return {
    ...finding,
    disposition: ruling.outcome === "keep" ? "kept" : "noted",
    severity: getLowerSeverity(finding.severity, ruling.severity),
    remarks: [LOW_CONFIDENCE_REMARK],
  };
}
