import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import {
  appendUnstatedClaims,
  areLocationsOverlapping,
  hasDistinctCodeWords,
  isCertainDuplicate,
  isIndependentDuplicate,
} from "#/lib/domain/findings/duplicates.ts";
import {
  type Finding,
  formatFindingId,
  isFromTool,
  type JudgedCandidate,
  type KnownFinding,
  type KnownNote,
} from "#/lib/domain/findings/finding.ts";
import { compareSeverity, sortBySeverity } from "#/lib/domain/findings/severity.ts";
import type { PolicyLayerName } from "#/lib/domain/policy/layers.ts";
import type { SeverityRule } from "#/lib/domain/policy/schema.ts";
import { createGrader, type FindingGrader } from "#/lib/domain/policy/severity-rules.ts";
import { applyRuleSeverity } from "#/lib/domain/rules/basis.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import { applyRuling } from "./apply-ruling.ts";

/** The maximum distance in lines between a finding and a new line for the finding to count as new. */
const MAX_LINE_DISTANCE = 3;

/** Applies the judge's rulings and the severity `rules` to `candidates`, and merges duplicates. */
export function finalizeFindings(
  candidates: JudgedCandidate[],
  { known: knownFindings, knownNotes = [], newLines }: Pick<Brief, "known" | "knownNotes" | "newLines">,
  rules: SeverityRule[],
  ruleLayers?: PolicyLayerName[],
): Finding[] {
  const gradeFinding = createGrader(rules, ruleLayers);
  const reportedFindings = [...knownFindings.filter(({ status }) => status !== "fixed"), ...knownNotes];
  const ruledFindings = candidates
    .map(applyRuling)
    .map((finding) => applyPolicy(finding, gradeFinding, newLines))
    .map((finding) => dropIfRepeatedNote(finding, reportedFindings));
  const mergedFindings = mergeDuplicates(mergeDuplicates(ruledFindings, "kept", knownFindings), "noted", []);
  return mergedFindings.map((finding) => dropIfAlreadyReviewed(finding, newLines));
}

function applyPolicy(
  ruledFinding: Finding,
  gradeFinding: FindingGrader,
  newLines: Brief["newLines"],
): Finding {
  if (ruledFinding.disposition !== "kept") return ruledFinding;
  const finding = applyRuleSeverity(ruledFinding);
  const { category, location, sources, ruling } = finding;
  const reporterRoles = sources.map((source) => source.raisedBy);
  const gradingInput = { category, path: location.path, raisedBy: reporterRoles, severity: finding.severity };
  const { severity, isIgnored, remarks } = gradeFinding(gradingInput);
  const primaryFindingNumber = isIgnored && ruling?.verified ? ruling.duplicateOf : null;
  return {
    ...finding,
    grading: {
      ...gradingInput,
      onReadCode: isOnReviewedCode(finding, newLines),
      partOf: primaryFindingNumber,
    },
    severity,
    disposition: isIgnored ? "dropped" : "kept",
    remarks: [...finding.remarks, ...remarks],
  };
}

/**
 * Merges the findings that have `disposition` into an earlier iteration's finding or the primary one of their group.
 * A duplicate of a finding with another disposition is not merged, so that it is not lost.
 */
function mergeDuplicates(
  findings: Finding[],
  disposition: "kept" | "noted",
  knownFindings: KnownFinding[],
): Finding[] {
  const mergeableFindings = sortBySeverity(findings.filter((finding) => finding.disposition === disposition));
  const mergedFindingsByNumber = new Map<number, Finding>();
  for (const group of groupDuplicates(mergeableFindings)) {
    const primaryFinding = selectPrimaryFinding(group);
    const duplicates = group.filter((finding) => finding !== primaryFinding);
    const earlierFinding = knownFindings.find(
      (knownFinding) =>
        !isEscalationOfWaived(primaryFinding, knownFinding) &&
        group.some((finding) => isRepeatedFinding(finding, knownFinding)),
    );
    const targetNumber = earlierFinding?.number ?? primaryFinding.number;
    for (const finding of earlierFinding ? group : duplicates) {
      const grading = finding.grading && { ...finding.grading, partOf: targetNumber };
      mergedFindingsByNumber.set(finding.number, {
        ...finding,
        grading,
        disposition: "merged",
        mergedInto: targetNumber,
      });
    }
    if (!earlierFinding)
      mergedFindingsByNumber.set(targetNumber, {
        ...appendUnstatedClaims(
          primaryFinding,
          duplicates.filter((finding) => !isCoveredByAmendment(finding, group)),
        ),
        sources: [primaryFinding, ...duplicates].flatMap(({ sources }) => sources),
        basis: group.find(({ basis }) => basis)?.basis,
      });
  }
  return findings.map((finding) => mergedFindingsByNumber.get(finding.number) ?? finding);
}

type DuplicateGroup = [Finding, ...Finding[]];

/** Returns the most severe finding of `group`. Ties prefer a finding whose `duplicateOf` is null. */
function selectPrimaryFinding(group: DuplicateGroup): Finding {
  const [firstFinding] = group;
  return (
    group.find(
      ({ severity, ruling }) => severity === firstFinding.severity && ruling?.duplicateOf === null,
    ) ?? firstFinding
  );
}

/** Whether the judge's amended claim for another finding of `group` also covers `finding`. */
function isCoveredByAmendment(finding: Finding, group: DuplicateGroup): boolean {
  return (
    finding.ruling?.isCoveredByDuplicate === true &&
    group.some((otherFinding) => isRuledDuplicate(finding, otherFinding))
  );
}

function groupDuplicates(findings: Finding[]): DuplicateGroup[] {
  let groups: DuplicateGroup[] = [];
  for (const finding of findings) {
    const relatedGroups = groups.filter((group) =>
      group.some(
        (otherFinding) =>
          isRuledDuplicate(finding, otherFinding) ||
          isRuledDuplicate(otherFinding, finding) ||
          isCrossBatchDuplicate(finding, otherFinding),
      ),
    );
    const mergedGroup = sortBySeverity([finding, ...relatedGroups.flat()]) as DuplicateGroup;
    groups = [...groups.filter((group) => !relatedGroups.includes(group)), mergedGroup];
  }
  return groups;
}

/** Whether `a` and `b` are duplicates that the critic raised in different batches, which no judge sees together. */
function isCrossBatchDuplicate(a: Finding, b: Finding): boolean {
  if (!a.criticOrigin || !b.criticOrigin || a.criticOrigin.batchId === b.criticOrigin.batchId) return false;
  // `sources` have the text from before the judge's amendments.
  return a.sources.some((source) =>
    b.sources.some((otherSource) => isIndependentDuplicate(source, otherSource)),
  );
}

function isWaived({ status }: KnownFinding | KnownNote): boolean {
  return status !== "open" && status !== "fixed" && status !== "noted";
}

/**
 * Whether `severity` is P0 and `knownFinding` was waived at a lower severity. Such a P0 never counts as its duplicate.
 */
function isEscalationOfWaived({ severity }: Finding, knownFinding: KnownFinding): boolean {
  return isWaived(knownFinding) && severity === "P0" && compareSeverity(severity, knownFinding.severity) < 0;
}

/**
 * Whether `finding` repeats `earlierFinding`. Similar findings that name different identifiers are distinct, unless the
 * judge rules otherwise. A waived `earlierFinding` is exempt, because a rewording can name different identifiers and
 * must not be raised again.
 */
function isRepeatedFinding(finding: Finding, earlierFinding: KnownFinding | KnownNote): boolean {
  if (isRuledDuplicate(finding, earlierFinding)) return true;
  const isDistinct =
    finding.ruling?.verified && !isWaived(earlierFinding) && hasDistinctCodeWords(finding, earlierFinding);
  return !isDistinct && isCertainDuplicate(finding, earlierFinding);
}

/**
 * Drops `finding` if it is a note that repeats one of `reportedFindings`. The note is not merged, because a merge can
 * reopen an earlier finding or raise its severity.
 */
function dropIfRepeatedNote(finding: Finding, reportedFindings: (KnownFinding | KnownNote)[]): Finding {
  const earlierFinding =
    finding.disposition === "noted" &&
    reportedFindings.find((otherFinding) => isRepeatedFinding(finding, otherFinding));
  if (!earlierFinding) return finding;
  const remark = `An earlier review reported it as ${formatFindingId(earlierFinding.number)}.`;
  return { ...finding, disposition: "dropped", remarks: [...finding.remarks, remark] };
}

function isRuledDuplicate({ ruling }: Finding, otherFinding: { number: number }): boolean {
  return ruling?.verified === true && ruling.duplicateOf === otherFinding.number;
}

/**
 * Drops `finding` if it is outside `newLines`, so that iterations converge. P0 findings and tool evidence are exempt.
 */
function dropIfAlreadyReviewed(finding: Finding, newLines: Brief["newLines"]): Finding {
  const { severity, disposition } = finding;
  if (disposition !== "kept" || severity === "P0" || !isOnReviewedCode(finding, newLines)) return finding;
  const remark = "It concerns code that an earlier review read and that has not changed since.";
  return { ...finding, disposition: "dropped", remarks: [...finding.remarks, remark] };
}

function isOnReviewedCode({ sources }: Finding, newLines: Brief["newLines"]): boolean {
  return (
    newLines !== null &&
    !sources.some((source) => isFromTool(source) || isNearNewLines(source.location, newLines))
  );
}

function isNearNewLines(location: CodeLocation, newLines: CodeLocation[]): boolean {
  const expandedRange = {
    ...location,
    start: location.start - MAX_LINE_DISTANCE,
    end: location.end + MAX_LINE_DISTANCE,
  };
  const hasHeadLine = location.side === "head" && location.start > 0;
  return newLines.some((newRange) =>
    hasHeadLine ? areLocationsOverlapping(newRange, expandedRange) : newRange.path === location.path,
  );
}
